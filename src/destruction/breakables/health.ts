import type { Profile } from '../profiles/profile';

export type PropState = 'intact' | 'damaged' | 'destroyed';

/** Health below this fraction of the maximum counts as none, so that ten hits of a tenth destroy despite rounding. */
const ROUNDING = 1e-9;

/** A breakable's health and state. The class knows no budgets, so gameplay cannot come to depend on them. */
export class Health {
    state: PropState = 'intact';
    points: number;

    constructor(private profile: Profile) {
        this.points = profile.maxHealth;
    }

    get fraction(): number {
        return this.points / this.profile.maxHealth;
    }

    /** Keeps the fraction of health that is left. */
    setProfile(profile: Profile): void {
        if (profile.maxHealth !== this.profile.maxHealth) this.points = this.fraction * profile.maxHealth;
        this.profile = profile;
    }

    /** The points that damage costs, after the multiplier of its type. 0 if the damage is ignored. */
    effectiveDamage(amount: number, type = 'generic'): number {
        const points = amount === Infinity ? amount : amount * this.multiplierOf(type);
        return points < this.profile.damageThreshold ? 0 : points;
    }

    multiplierOf(type: string): number {
        const name = normalizeType(type);
        return this.profile.multipliers.find(each => normalizeType(each.type ?? '') === name)?.multiplier ?? 1;
    }

    lose(points: number): void {
        const left = this.points - points;
        this.set(left > this.profile.maxHealth * ROUNDING ? left : 0);
    }

    /** Lowers it. Only 0 destroys. */
    set(points: number): void {
        const { maxHealth, damagedBelow } = this.profile;
        this.points = points;
        if (points === 0) this.state = 'destroyed';
        else if (points < maxHealth * damagedBelow) this.state = 'damaged';
    }

    restore(): void {
        this.points = this.profile.maxHealth;
        this.state = 'intact';
    }
}

function normalizeType(type: string): string {
    return type.trim().toLowerCase();
}
