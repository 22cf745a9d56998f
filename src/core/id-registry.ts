/** An id, and the way to give it back. */
export interface ClaimedId {
    readonly id: string;
    /** What it was made from. */
    readonly name: string;
    /** Call once. */
    release(): void;
}

/**
 * Makes names into unique ids that are the same from one run of a level to the next. Claims of one name are numbered in
 * order. The numbers start again once all those claims are released, as they are when a level ends.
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
