// Reads and writes the storage of a page's origin. Each function runs in the page by itself, and can use no other.

/** A value as JSON can carry it: its kind, and its parts. */
type Packed = [kind: string, parts?: unknown];

interface Store {
  name: string;
  options: IDBObjectStoreParameters;
  indexes: [string, string | string[], IDBIndexParameters][];
  /** Keys and values. */
  records: [Packed, Packed][];
}

export interface SiteStorage {
  origin: string;
  local: [string, string][];
  session: [string, string][];
  databases: { name: string; version: number; stores: Store[] }[];
}

/** Returns JSON, or "null" if something cannot be copied, such as a key that may not be exported. */
export async function readStorage(): Promise<string> {
  const done = <T>(request: IDBRequest<T>): Promise<T> =>
    new Promise((resolve, reject) =>
      Object.assign(request, { onsuccess: () => resolve(request.result), onerror: reject }),
    );
  const pack = async (value: unknown): Promise<Packed> => {
    const kind = Object.prototype.toString.call(value).slice(8, -1);
    const all = (items: unknown): Promise<Packed[]> => Promise.all([...(items as unknown[])].map(pack));
    if (/^(?:String|Boolean|Null|Undefined)$/.test(kind)) return [kind, value];
    if (/^(?:Number|Date)$/.test(kind)) return [kind, String(Number(value))];
    if (/^(?:Array|Set|Map)$/.test(kind)) return [kind, await all(value)];
    if (kind === "Object") return [kind, await all(Object.entries(value as object))];
    if (/^(?:ArrayBuffer|Uint8Array)$/.test(kind)) return [kind, [...new Uint8Array(value as ArrayBuffer)]];
    throw new Error(kind);
  };
  const readStore = async (store: IDBObjectStore): Promise<Store> => {
    const { name, keyPath, autoIncrement } = store;
    const indexes = [...store.indexNames].map((name): Store["indexes"][number] => {
      const { keyPath, unique, multiEntry } = store.index(name);
      return [name, keyPath, { unique, multiEntry }];
    });
    const [keys, values] = await Promise.all([done(store.getAllKeys()), done(store.getAll())]);
    const records = await Promise.all([...keys].map((key, at) => Promise.all([pack(key), pack(values[at])])));
    return { name, options: { keyPath, autoIncrement }, indexes, records };
  };
  try {
    const databases: SiteStorage["databases"] = [];
    for (const { name = "" } of await indexedDB.databases()) {
      const database = await done(indexedDB.open(name));
      const stores = [...database.objectStoreNames].map((store) =>
        readStore(database.transaction(store).objectStore(store)),
      );
      databases.push({ name, version: database.version, stores: await Promise.all(stores) });
      database.close();
    }
    const entries = (storage: Storage): [string, string][] =>
      Array.from({ length: storage.length }, (_, at) => storage.key(at) ?? "").map((key) => [
        key,
        storage.getItem(key) ?? "",
      ]);
    return JSON.stringify({
      origin: location.origin,
      local: entries(localStorage),
      session: entries(sessionStorage),
      databases,
    } satisfies SiteStorage);
  } catch {
    return "null";
  }
}

/** Returns whether all of it was written. */
export async function writeStorage(json: string): Promise<boolean> {
  const { origin, local, session, databases }: SiteStorage = JSON.parse(json);
  if (location.origin !== origin) return false;
  const unpack = ([kind, parts]: Packed): unknown => {
    const all = (): [string, unknown][] => (parts as Packed[]).map(unpack) as [string, unknown][];
    const makers: Record<string, () => unknown> = {
      Undefined: () => undefined,
      Number: () => Number(parts),
      Date: () => new Date(Number(parts)),
      Array: all,
      Set: () => new Set(all()),
      Map: () => new Map(all()),
      Object: () => Object.fromEntries(all()),
      Uint8Array: () => new Uint8Array(parts as number[]),
      ArrayBuffer: () => new Uint8Array(parts as number[]).buffer,
    };
    return (makers[kind] ?? (() => parts))();
  };
  for (const [key, value] of local) localStorage.setItem(key, value);
  for (const [key, value] of session) sessionStorage.setItem(key, value);
  const write = ({ name, version, stores }: SiteStorage["databases"][number]): Promise<boolean> =>
    new Promise((resolve) => {
      indexedDB.deleteDatabase(name);
      const opening = indexedDB.open(name, version);
      opening.onupgradeneeded = () => {
        for (const { name, options, indexes, records } of stores) {
          const store = opening.result.createObjectStore(name, options);
          for (const index of indexes) store.createIndex(...index);
          for (const [key, value] of records)
            store.put(unpack(value), options.keyPath === null ? (unpack(key) as IDBValidKey) : undefined);
        }
      };
      opening.onerror = () => resolve(false);
      opening.onsuccess = () => {
        opening.result.close();
        resolve(true);
      };
    });
  return (await Promise.all(databases.map(write))).every(Boolean);
}
