import type { AppBase, Entity } from 'playcanvas';
import type { Budgets } from '../../instances/data/budgets';
import { STATE_NAMES } from '../../instances/data/states';
import { STATE_COLORS } from '../../render/state-view';
import type { Stats } from '../stats';
import { InstancedPhysicsSubsystem } from '../subsystem';
import type { BudgetUse } from './budget-meter';
import { BudgetMeter } from './budget-meter';
import type { OverlayConfig } from './config';
import { div, legend, row, section } from './elements';
import { Graph, PHASES, phaseColor } from './graph';

/**
 * Milliseconds between refreshes: numbers that change on every frame cannot be read. It is real time, so that a paused
 * game is shown too.
 */
const REFRESH_MS = 250;
const LISTED_POOLS = 3;

const count = (value: number): string => Math.round(value).toLocaleString('en');

function cssColor(rgba: number): string {
    return `rgb(${rgba & 255},${rgba >> 8 & 255},${rgba >> 16 & 255})`;
}

function budgetRow(name: string, { used, refused, fate }: BudgetUse, limit: number): HTMLElement {
    const amount = name.endsWith('Ms') ? used.toFixed(1) : count(used);
    const bar = `${limit && used >= limit ? '#f646' : '#49f5'} ${limit && used / limit * 100}%`;
    return row(name, [
        `${amount} / ${limit ? limit.toLocaleString('en') : '∞'}`,
        div(`min-width:5.5em;text-align:right;color:${refused ? '#fc6' : '#889'}`, `${count(refused)} ${fate}`)
    ], `margin-top:1px;background:linear-gradient(90deg,${bar},#fff1 0)`);
}

/** The overlay's elements. The panel takes samples in every frame, and is rebuilt a few times a second. */
export class Panel {
    /** Lies over the canvas, and lets the pointer through. */
    private readonly cover = div('');
    private readonly graph = new Graph(document.createElement('canvas'));
    private readonly sim: InstancedPhysicsSubsystem;
    private readonly meter: BudgetMeter;
    private shown: OverlayConfig | null = null;
    private nextRefresh = 0;

    constructor(private readonly app: AppBase) {
        this.sim = InstancedPhysicsSubsystem.get(app);
        this.meter = new BudgetMeter(this.sim.runtime);
        this.cover.className = 'instanced-physics-overlay';
        this.graph.canvas.style.cssText = 'display:block;width:100%;height:4.5em;background:#0005';
        document.body.append(this.cover);
    }

    /** A `config` that is not the last one is shown at once. */
    update(config: OverlayConfig): void {
        this.meter.sample();
        this.graph.add(this.sim.runtime);
        const now = performance.now();
        if (now < this.nextRefresh && config === this.shown) return;
        this.nextRefresh = now + REFRESH_MS;
        this.shown = config;
        this.refresh(config);
        this.meter.clear();
    }

    destroy(): void {
        this.cover.remove();
    }

    private refresh({ corner, scale, showGraph, showBudgets, showPools }: OverlayConfig): void {
        const { left, top, width, height } = this.app.graphicsDevice.canvas.getBoundingClientRect();
        this.cover.style.cssText = `position:fixed;left:${left}px;top:${top}px;width:${width}px;height:${height}px;` +
            'z-index:1000;pointer-events:none;user-select:none;overflow:hidden';
        const edges = [corner.startsWith('top') ? 'top' : 'bottom', corner.endsWith('Left') ? 'left' : 'right'];
        this.cover.replaceChildren(div(
            `position:absolute;${edges[0]}:8px;${edges[1]}:8px;display:grid;grid:auto/28em;gap:.6em;` +
            `padding:.7em;border-radius:.6em;background:#12161ee0;color:#c5ccd8;white-space:nowrap;text-align:left;` +
            `font:${scale * 11}px/1.35 system-ui,sans-serif;font-variant-numeric:tabular-nums`,
            this.states(this.sim.getStats()),
            ...showGraph ? [this.times()] : [],
            ...showBudgets ? [this.budgets()] : [],
            ...showPools ? [this.pools()] : []
        ));
    }

    private states({ instances, states, awake, flying, batches, flocks }: Stats): HTMLElement {
        // Older engines count no draws on WebGPU.
        const draws = this.app.stats.drawCalls.total;
        return section(
            'Instances', count(instances),
            legend(STATE_NAMES.flatMap((name, state) =>
                name ? [[name, count(states[name]), cssColor(STATE_COLORS[state])] as const] : [])),
            row(`${count(awake)} awake · ${count(flying)} in flight`, [`${count(flocks.agents)} flock agents`]),
            row('Draw calls', [`${draws ? count(draws) : 'n/a'} · batches ${count(batches)}`])
        );
    }

    private times(): HTMLElement {
        const { graph } = this;
        graph.draw();
        return section(
            `${graph.mean().toFixed(2)} ms a frame`, `peak ${graph.peak.toFixed(2)}`, graph.canvas,
            legend(PHASES.map((phase, i) => [phase, graph.mean(i).toFixed(2), phaseColor(i)]))
        );
    }

    private budgets(): HTMLElement {
        const limits = this.sim.getBudgets();
        const peaks = Object.entries(this.meter.peaks) as [keyof Budgets, BudgetUse][];
        return section('Budgets', '', ...peaks.map(([name, use]) => budgetRow(name, use, limits[name])));
    }

    /** Pools of one name are counted together. */
    private pools(): HTMLElement {
        const sizes = new Map<string, number>();
        const all = this.sim.runtime.world.pools;
        for (const { pieces, entity, members } of all) {
            const name = pieces ? 'Debris' : `${(entity as Entity).name}`;
            sizes.set(name, (sizes.get(name) ?? 0) + members.length);
        }
        const largest = [...sizes].sort((a, b) => b[1] - a[1]).slice(0, LISTED_POOLS);
        return section('Pools', count(all.length), ...largest.map(([name, size]) => row(name, [count(size)])));
    }
}
