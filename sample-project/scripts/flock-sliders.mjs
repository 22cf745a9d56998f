import { Script } from 'playcanvas';
import { addElement } from './page.mjs';

const SLIDERS = [
    { label: 'Birds', attribute: 'count', max: 100000, step: 1000 },
    { label: 'Separation', attribute: 'separationWeight', max: 4, step: 0.1 },
    { label: 'Alignment', attribute: 'alignmentWeight', max: 10, step: 0.1 },
    { label: 'Cohesion', attribute: 'cohesionWeight', max: 6, step: 0.1 },
    { label: 'Swirl', attribute: 'swirlWeight', max: 1, step: 0.05 },
    { label: 'Fear', attribute: 'predatorWeight', max: 10, step: 0.5 }
];

/** Sliders for the attributes of this entity's flock, whose script must come before this one. */
export class FlockSliders extends Script {
    static scriptName = 'flockSliders';

    initialize() {
        const flock = this.entity.script.flockManager;
        const panel = addElement(this, document.getElementById('controls'), 'div', { className: 'sliders' });
        for (const { label, attribute, max, step } of SLIDERS) {
            const row = addElement(this, panel, 'label', { textContent: label });
            const slider = addElement(this, row, 'input', { type: 'range', max, step, value: flock[attribute] });
            const readout = addElement(this, row, 'output');
            slider.oninput = () => {
                flock[attribute] = slider.valueAsNumber;
                readout.textContent = slider.valueAsNumber.toLocaleString('en');
            };
            slider.oninput();
        }
    }
}
