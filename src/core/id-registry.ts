/** An id, and the way to give it back. */
export interface ClaimedId {
    readonly id: string;
    /** What it was made from. */
    readonly name: string;
    /** Call once. */
    release(): void;
}

/**
 * Makes names into unique ids, such as `Level/Crate#0`, that are the same from one run of a level to the next. A prop
 * or an actor's pool claims its entity's path, and a pool of debris its breakable's id. Claims of one name are numbered
 * in order, and start again once all are released. A save cannot count on that order, so it has ids of its own.
 */
export class IdRegistry {
    private readonly names = new Map<string, { issued: number; live: number }>();

    claim(name: string): ClaimedId {
        const counts = this.names.get(name) ?? { issued: 0, live: 0 };
        this.names.set(name, counts);
        counts.live++;
        const release = (): void => {
            if (--counts.live === 0) this.names.delete(name);
        };
        return { id: `${name}#${counts.issued++}`, name, release };
    }
}
