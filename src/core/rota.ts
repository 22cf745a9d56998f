const NONE = -1;

/** What a `Rota` keeps in each member: its places among all members, and among the marked ones. */
export class RotaMember {
    rotaIndex = NONE;
    dueIndex = NONE;
}

/**
 * Visits the members that have been marked, and a few of the others in turn. It serves where most changes are announced
 * and a few can only be found by looking, and its work does not grow with the members that stay as they are.
 */
export class Rota<Member extends RotaMember> {
    private readonly members: Member[] = [];
    /** Null in place of a member that has been deleted. */
    private readonly due: (Member | null)[] = [];
    private cursor = 0;

    add(member: Member): void {
        member.rotaIndex = this.members.push(member) - 1;
        this.mark(member);
    }

    delete(member: Member): void {
        const { members, due } = this, last = members.pop()!;
        if (last !== member) members[member.rotaIndex] = last;
        last.rotaIndex = member.rotaIndex;
        if (member.dueIndex !== NONE) due[member.dueIndex] = null;
        member.dueIndex = NONE;
    }

    mark(member: Member): void {
        if (member.dueIndex === NONE) member.dueIndex = this.due.push(member) - 1;
    }

    /** Marks the next members in turn. */
    takeTurns(count: number): void {
        const { members } = this;
        for (let n = Math.min(count, members.length); n > 0; n--) {
            this.cursor = (this.cursor + 1) % members.length;
            this.mark(members[this.cursor]);
        }
    }

    /** @param visit - Returns whether the member stays marked. To mark a member during its own visit does nothing. */
    visitDue(visit: (member: Member) => boolean): void {
        const { due } = this;
        let kept = 0;
        for (let i = 0; i < due.length; i++) {
            const member = due[i], stays = !!member && visit(member);
            if (!due[i]) continue;
            due[i] = null;
            member!.dueIndex = stays ? kept : NONE;
            if (stays) due[kept++] = member;
        }
        while (due.length > kept) due.pop();
    }
}
