import { expect } from 'chai';

/** Pixels. A panel that is squeezed to less than a line of text is as good as covered. */
const LEAST_HEIGHT = 24;

/** The rectangle of each of the sample's panels that is on show. */
function measurePanels() {
    const overlay = document.querySelector('.instanced-physics-overlay');
    // Unless it scrolls, the overlay's own element is a clear sheet over the whole canvas.
    const stats = getComputedStyle(overlay).overflowY === 'auto' ? overlay : overlay.firstChild;
    return [...document.querySelectorAll('.panel'), stats].filter(panel => panel.checkVisibility())
        .map(panel => ({ name: panel.id || 'overlay', ...panel.getBoundingClientRect().toJSON() }));
}

const intersect = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;

export async function expectPanelsApart(page, areOptionsOpen) {
    await page.locator('#options').evaluate((options, open) => (options.open = open), areOptionsOpen);
    const panels = await page.evaluate(measurePanels), { width, height } = page.viewportSize();
    const faults = panels.flatMap((panel, index) => [
        ...panels.slice(0, index).filter(other => intersect(panel, other)).map(({ name }) => `meets ${name}`),
        ...panel.left < 0 || panel.top < 0 || panel.right > width || panel.bottom > height ? ['is off the screen'] : [],
        ...panel.height < LEAST_HEIGHT ? ['is squeezed'] : []
    ].map(fault => `${panel.name} ${fault}`));
    expect(faults).to.deep.equal([]);
    expect(panels.map(({ name }) => name)).to.include.members(['options', 'overlay', 'comparison', 'notice', 'model']);
}
