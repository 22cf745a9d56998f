import { Script } from 'playcanvas';
import { addSlider } from './page.mjs';

const SLIDERS = [
    { label: 'Birds', attribute: 'count', max: 100000, step: 100 },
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
        for (const { label, attribute, max, step } of SLIDERS) {
            addSlider(this, label, { max, step, value: flock[attribute] }, (value) => {
                flock[attribute] = value;
                return value.toLocaleString('en');
            });
        }
    }
}
