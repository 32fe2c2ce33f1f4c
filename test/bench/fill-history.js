/**
 * Runs in the page. Replaces the one call of its history by copies. Each has its `text` where the call had "SEED", or
 * a `reply` of its own.
 */
export async function fillHistory(copies) {
  const done = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
  const database = await done(indexedDB.open('gangway'));
  const store = () => database.transaction('calls', 'readwrite').objectStore('calls');
  let key;
  while (!key) [key] = await done(store().getAllKeys());
  const calls = store();
  const call = await done(calls.get(key));
  let last = calls.delete(key);
  for (const [n, { text = 'SEED', reply }] of copies.entries()) {
    // After the call that they replace, or the page would wait for that one to be stored.
    const id = `${call.id}-${String(n).padStart(6, '0')}`;
    const fill = (source) => source.replace('SEED', text);
    last = calls.put({ ...call, id, params: fill(call.params), reply: reply ?? fill(call.reply) }, [key[0], id]);
  }
  await done(last);
}
