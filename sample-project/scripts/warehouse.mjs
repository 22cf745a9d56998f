import { KEY_C, KEY_L, KEY_R, Script } from 'playcanvas';
import { InstancedPhysicsSubsystem } from './instanced-physics.mjs';
import { addButton, formatCount, notify } from './page.mjs';

/** Blocks across and deep, crates along each side of one, and metres from one block to the next. */
const BLOCKS = [10, 8];
const BLOCK = [10, 5, 5];
const BLOCK_SPACING = [10.5, 6.5];
/** Metres from one crate to the next. */
const PITCH = [0.84, 0.8, 0.84];
const CHECKPOINT = 'warehouse-checkpoint';

/** Stacks 20,000 crates, and keeps a checkpoint in the browser. It goes on the entity that has their two scripts. */
export class Warehouse extends Script {
    static scriptName = 'warehouse';

    initialize() {
        this.sim = InstancedPhysicsSubsystem.get(this.app);
        addButton(this, 'actions', 'Checkpoint', () => this.saveCheckpoint());
        addButton(this, 'actions', 'Load', () => this.loadCheckpoint());
        addButton(this, 'actions', 'Reset', () => this.restock());
    }

    postInitialize() {
        this.stack();
        this.stocked = this.sim.save();
        this.ready = this.loadCheckpoint();
    }

    update() {
        const { keyboard } = this.app;
        if (keyboard.wasPressed(KEY_C)) this.saveCheckpoint();
        if (keyboard.wasPressed(KEY_L)) this.loadCheckpoint();
        if (keyboard.wasPressed(KEY_R)) this.restock();
    }

    stack() {
        const positions = [], colors = [];
        for (const [column, row] of cells(BLOCKS)) {
            for (const [x, y, z] of cells(BLOCK)) {
                positions.push(
                    centered(column, BLOCKS[0]) * BLOCK_SPACING[0] + centered(x, BLOCK[0]) * PITCH[0],
                    (y + 0.5) * PITCH[1],
                    centered(row, BLOCKS[1]) * BLOCK_SPACING[1] + centered(z, BLOCK[2]) * PITCH[2]);
                const shade = 0.7 + Math.random() * 0.3;
                colors.push(shade, shade, shade, 1);
            }
        }
        this.entity.script.instancedPhysicsActor.spawnBatch({ positions, colors, stored: true });
    }

    /** `localStorage` holds only text, and the cache takes bytes. */
    async saveCheckpoint() {
        if (!globalThis.caches) return notify('The browser keeps a checkpoint only for a page on HTTPS or localhost.');
        const bytes = this.sim.save();
        await (await caches.open(CHECKPOINT)).put(CHECKPOINT, new Response(bytes));
        notify(`Saved ${formatCount(bytes.length / 1000)} KB. Reload the page, and it is still here.`);
    }

    async loadCheckpoint() {
        const response = await globalThis.caches?.match(CHECKPOINT);
        if (!response) return;
        await this.sim.load(new Uint8Array(await response.arrayBuffer())).then(
            () => notify('Back at the checkpoint.'), ({ message }) => notify(message));
    }

    async restock() {
        await Promise.all([this.sim.load(this.stocked), globalThis.caches?.delete(CHECKPOINT)]);
        notify('');
    }
}

/** Every list of indices into a grid of some sizes. */
function cells([size, ...rest]) {
    const tails = rest.length > 0 ? cells(rest) : [[]];
    return Array.from({ length: size }, (_, i) => tails.map(tail => [i, ...tail])).flat();
}

function centered(index, count) {
    return index - (count - 1) / 2;
}
