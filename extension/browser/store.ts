// The extension's own IndexedDB. Unlike `chrome.storage.local`, no content script can open it, and it is never synced.

/** The core's `Store` port (src/ports.rs). */
export interface StorePort {
  get(key: string): Promise<string | undefined>;
  set(key: string, value: string): Promise<unknown>;
  remove(key: string): Promise<unknown>;
}

const DATABASE = "surefoot";
const VALUES = "values";

let database: Promise<IDBDatabase> | undefined;

export const store: StorePort = {
  get: (key) => transact("readonly", (values) => values.get(key)),
  set: (key, value) => transact("readwrite", (values) => values.put(value, key)),
  remove: (key) => transact("readwrite", (values) => values.delete(key)),
};

function open(): Promise<IDBDatabase> {
  return new Promise((resolve, reject) => {
    const request = indexedDB.open(DATABASE, 1);
    request.onupgradeneeded = () => request.result.createObjectStore(VALUES);
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(explain(request.error));
  });
}

/** Resolves when the transaction commits, because a full disk is reported only then. */
async function transact<T>(mode: IDBTransactionMode, use: (values: IDBObjectStore) => IDBRequest<T>): Promise<T> {
  const begin = async (): Promise<IDBTransaction> => {
    database ??= open();
    return (await database).transaction(VALUES, mode);
  };
  // The browser closes the database when the user clears the extension's data.
  const transaction = await begin().catch(() => {
    database = undefined;
    return begin();
  });
  const request = use(transaction.objectStore(VALUES));
  return new Promise((resolve, reject) => {
    transaction.oncomplete = () => resolve(request.result);
    transaction.onabort = () => reject(explain(transaction.error));
  });
}

function explain(error: DOMException | null): Error | null {
  return error?.name === "QuotaExceededError" ? new Error("the browser's storage is full") : error;
}
