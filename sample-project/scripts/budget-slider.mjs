import { Script } from 'playcanvas';
import { addElement } from './page.mjs';

/** A slider for `frameBudgetMs` of this entity's settings script, whose preset must be Custom. */
export class BudgetSlider extends Script {
    static scriptName = 'budgetSlider';

    initialize() {
        const settings = this.entity.script.instancedPhysicsSettings;
        const label = addElement(this, document.getElementById('controls'), 'label', { textContent: 'Frame budget' });
        const slider = addElement(this, label, 'input', { type: 'range', max: 16, value: settings.frameBudgetMs });
        const readout = addElement(this, label, 'output');
        slider.oninput = () => {
            settings.frameBudgetMs = slider.valueAsNumber;
            readout.textContent = slider.valueAsNumber === 0 ? 'no limit' : `${slider.value} ms`;
        };
        slider.oninput();
    }
}
