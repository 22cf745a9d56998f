import { Script } from 'playcanvas';
import { addSlider } from './page.mjs';

/** A slider for `frameBudgetMs` of this entity's settings script, whose preset must be Custom. */
export class BudgetSlider extends Script {
    static scriptName = 'budgetSlider';

    initialize() {
        const settings = this.entity.script.instancedPhysicsSettings;
        addSlider(this, 'Frame budget', { max: 16, value: settings.frameBudgetMs }, (value) => {
            settings.frameBudgetMs = value;
            return value === 0 ? 'no limit' : `${value} ms`;
        });
    }
}
