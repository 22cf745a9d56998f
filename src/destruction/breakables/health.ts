import type { Profile } from '../profiles/profile';

export type PropState = 'intact' | 'damaged' | 'destroyed';

/** Health below this share of the whole is what rounding leaves of ten hits of a tenth. */
const ROUNDING = 1e-9;

/** A prop's health and state. Nothing here knows of budgets, and so nothing here can depend on them. */
export class Health {
    state: PropState = 'intact';
    points: number;

    constructor(private profile: Profile) {
        this.points = profile.maxHealth;
    }

    get fraction(): number {
        return this.points / this.profile.maxHealth;
    }

    /** Keeps the share of health that is left. */
    retune(profile: Profile): void {
        if (profile.maxHealth !== this.profile.maxHealth) this.points = this.fraction * profile.maxHealth;
        this.profile = profile;
    }

    /** What damage of a type amounts to; 0 if it is ignored. */
    weigh(amount: number, type: string): number {
        const { multipliers, damageThreshold } = this.profile, name = type.trim().toLowerCase();
        const factor = multipliers.find(each => (each.type ?? '').trim().toLowerCase() === name)?.multiplier ?? 1;
        return this.state === 'destroyed' || amount * factor < damageThreshold ? 0 : amount * factor;
    }

    lose(points: number): void {
        const { maxHealth, damagedBelow } = this.profile;
        this.points -= points;
        if (this.points <= maxHealth * ROUNDING) {
            this.points = 0;
            this.state = 'destroyed';
        } else if (this.points < maxHealth * damagedBelow) {
            this.state = 'damaged';
        }
    }

    restore(): void {
        this.points = this.profile.maxHealth;
        this.state = 'intact';
    }
}
