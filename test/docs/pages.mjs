import { readFileSync, readdirSync } from 'node:fs';

export const ROOT = new URL('../../', import.meta.url);

export const read = path => readFileSync(new URL(path, ROOT), 'utf8');

/** The Markdown pages that no tool generates, as paths from the root. */
export const PAGES = [
    'README.md', 'CHANGELOG.md', 'bench/README.md', ...readdirSync(new URL('docs', ROOT)).map(name => `docs/${name}`)
].filter(path => path.endsWith('.md') && path !== 'docs/api-report.md');

export function blocksOf(page) {
    const text = read(page);
    return [...text.matchAll(/^```(\w+)\n([^]*?)^```/gm)].map(({ 1: language, 2: code, index }) => (
        { language, code, place: `${page}:${text.slice(0, index).split('\n').length}` }
    ));
}

/** The text under a heading, up to the next one. */
export function sectionOf(page, heading) {
    return read(page).split(/^## /m).find(section => section.startsWith(`${heading}\n`));
}

/** The Markdown tables of a text, each as `{ header, rows }` of the cells' text. */
export function tablesIn(text) {
    return text.match(/(^\|.*\n)+/gm).map((table) => {
        const [header, , ...rows] = table.trim().split('\n').map(line => line.slice(1, -1).split('|'));
        const trim = cells => cells.map(cell => cell.trim());
        return { header: trim(header), rows: rows.map(trim) };
    });
}
