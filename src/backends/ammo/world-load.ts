/** What a world holds, as of its last step. */
export interface WorldLoad {
    pairs: number;
    manifolds: number;
    /**
     * Manifolds between two dynamic instances. Each joins them into one island, even if it has no point. The count
     * may stop at one for each body, which is enough to join them all.
     */
    links: number;
    /** The points of those manifolds. */
    contacts: number;
    /** The points between a dynamic instance and anything else. */
    groundContacts: number;
}
