// Bytes under keys, in IndexedDB, for src/browser/storage.rs.

const STORE = "files";

/** @type {Promise<IDBDatabase> | null} */
let opened = null;

/** @returns {Promise<IDBDatabase>} */
function open() {
  return new Promise((resolve, reject) => {
    const request = indexedDB.open("tablesight", 1);
    request.onupgradeneeded = () => request.result.createObjectStore(STORE);
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

/**
 * @template T
 * @param {IDBTransactionMode} mode
 * @param {(store: IDBObjectStore) => IDBRequest<T>} act
 * @returns {Promise<T>} Once it is on the disk.
 */
async function transact(mode, act) {
  try {
    const transaction = (await (opened ??= open())).transaction(STORE, mode, { durability: "strict" });
    const request = act(transaction.objectStore(STORE));
    return await new Promise((resolve, reject) => {
      transaction.oncomplete = () => resolve(request.result);
      transaction.onabort = () => reject(transaction.error ?? request.error);
    });
  } catch (error) {
    // Safari drops the connection of a page that has slept.
    opened = null;
    throw error;
  }
}

/**
 * @param {string} verb
 * @param {string} key A prefix, for "keys" and "delete".
 * @param {Uint8Array} bytes
 * @returns {Promise<Uint8Array | undefined>}
 */
export async function perform(verb, key, bytes) {
  const prefixed = IDBKeyRange.bound(key, `${key}\uffff`);
  if (verb === "get") return transact("readonly", (store) => store.get(key));
  if (verb === "keys") {
    const keys = await transact("readonly", (store) => store.getAllKeys(prefixed));
    return new TextEncoder().encode(JSON.stringify(keys.map((whole) => String(whole).slice(key.length))));
  }
  if (verb === "delete") return transact("readwrite", (store) => store.delete(prefixed));
  await transact("readwrite", (store) => store.put(bytes, key));
  // Or a browser may clear it unasked, to make room.
  if (key.startsWith("games/")) navigator.storage?.persist?.();
  return undefined;
}
