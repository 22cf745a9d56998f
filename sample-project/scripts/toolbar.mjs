import { KEY_1 } from 'playcanvas';
import { addButton, listenToApp } from './page.mjs';

/** Buttons for some tools, of which one is chosen. The number keys choose too. It goes when the script does. */
export class Toolbar {
    constructor(script, tools, first) {
        this.buttons = tools.map(tool => addButton(script, 'actions', tool, () => this.choose(tool)));
        this.choose(first);
        listenToApp(script, 'update', () => {
            tools.forEach((tool, i) => script.app.keyboard.wasPressed(KEY_1 + i) && this.choose(tool));
        });
    }

    choose(tool) {
        this.tool = tool;
        for (const button of this.buttons) button.ariaCurrent = button.textContent === tool;
    }
}
