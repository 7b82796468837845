import { jni } from "./functions.js";
import { lang } from "./members.js";
import type { Ref, Thread } from "./thread.js";

/** A map from Java objects, which move and so have no address to key on. It does not keep them alive. */
export class IdentityMap<Entry extends { weak: NativePointer }> {
  size = 0;
  private buckets = new Map<number, Entry[]>();

  /** `make` gets a weak reference to the object, and must not call into Java. */
  obtain(T: Thread, ref: Ref, make: (weak: NativePointer) => Entry): Entry {
    const hash = lang(T).identityHash.call(T, ref) as number;
    const weak = jni.newWeakRef(T.env, ref.handle);
    let bucket = this.buckets.get(hash);
    if (bucket === undefined) this.buckets.set(hash, (bucket = []));
    // Another thread may add to the bucket during any JNI call, so none comes between the search and the insertion.
    for (const entry of bucket) {
      if (jni.isSameObject(T.env, entry.weak, ref.handle) === 0) continue;
      jni.deleteWeakRef(T.env, weak);
      return entry;
    }
    this.size++;
    bucket.push(make(weak));
    return bucket[bucket.length - 1];
  }

  /** Drops the entries that `keep` rejects. Their objects then count as never seen. */
  retain(T: Thread, keep: (entry: Entry) => boolean): void {
    for (const [hash, bucket] of this.buckets) {
      for (const entry of bucket.filter((each) => !keep(each))) {
        const { weak } = entry;
        bucket.splice(bucket.indexOf(entry), 1);
        this.size--;
        entry.weak = NULL;
        jni.deleteWeakRef(T.env, weak);
      }
      if (bucket.length === 0) this.buckets.delete(hash);
    }
  }
}
