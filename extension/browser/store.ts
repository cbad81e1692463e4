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
    const forget = (): void => {
      database = undefined;
    };
    request.onupgradeneeded = () => request.result.createObjectStore(VALUES);
    request.onsuccess = () => {
      // The browser closes it when the user clears the extension's data.
      request.result.onclose = forget;
      resolve(request.result);
    };
    request.onerror = () => {
      forget();
      reject(request.error);
    };
  });
}

/** Ends when the transaction has been committed: a full disk shows only then. */
async function transact<T>(mode: IDBTransactionMode, use: (values: IDBObjectStore) => IDBRequest<T>): Promise<T> {
  database ??= open();
  const transaction = (await database).transaction(VALUES, mode);
  const request = use(transaction.objectStore(VALUES));
  return new Promise((resolve, reject) => {
    transaction.oncomplete = () => resolve(request.result);
    transaction.onabort = () => {
      const full = transaction.error?.name === "QuotaExceededError";
      reject(full ? new Error("the browser's storage is full") : transaction.error);
    };
  });
}
