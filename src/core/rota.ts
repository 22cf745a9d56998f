/** What a `Rota` keeps in each member. */
export interface RotaMember {
    isDue: boolean;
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
        this.members.push(member);
        this.mark(member);
    }

    delete(member: Member): void {
        const { members, due } = this;
        if (member.isDue) due[due.indexOf(member)] = null;
        member.isDue = false;
        members.splice(members.lastIndexOf(member), 1);
    }

    mark(member: Member): void {
        if (!member.isDue) this.due.push(member);
        member.isDue = true;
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
            if (stays) due[kept++] = member;
            else member!.isDue = false;
        }
        while (due.length > kept) due.pop();
    }
}
