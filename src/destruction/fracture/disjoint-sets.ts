/** Union-find on the numbers from 0 up to a count, each of which starts in a set of its own. */
export class DisjointSets {
    private readonly parents: Int32Array;

    constructor(count: number) {
        this.parents = new Int32Array(count).map((_, member) => member);
    }

    /** The same for all the members of a set. */
    rootOf(member: number): number {
        const { parents } = this;
        while (parents[member] !== member) {
            parents[member] = parents[parents[member]];
            member = parents[member];
        }
        return member;
    }

    /** Returns whether the two were in different sets. */
    join(a: number, b: number): boolean {
        const from = this.rootOf(a), to = this.rootOf(b);
        this.parents[from] = to;
        return from !== to;
    }
}
