/** What every state, list and function of the context inherits from. Freezing them would slow all code that uses arrays. */
const ORIGINALS = [Object.prototype, Array.prototype, Function.prototype].map((prototype) => ({
  prototype,
  members: new Map(Reflect.ownKeys(prototype).map((key) => [key, Reflect.getOwnPropertyDescriptor(prototype, key)])),
}));

/** Undoes what a check did to them, which every later check would see in the history. True if there was anything. */
export function restorePrototypes(): boolean {
  let altered = false;
  for (const { prototype, members } of ORIGINALS) {
    for (const key of new Set([...Reflect.ownKeys(prototype), ...members.keys()])) {
      const [was, is] = [members.get(key), Reflect.getOwnPropertyDescriptor(prototype, key)];
      if (was && is && was.value === is.value && was.get === is.get) continue;
      altered = true;
      if (was) Reflect.defineProperty(prototype, key, was);
      else Reflect.deleteProperty(prototype, key);
    }
  }
  return altered;
}
