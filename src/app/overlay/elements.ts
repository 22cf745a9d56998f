type Content = Node | string;

/** Strings become text nodes, so a name from the game is never read as markup. */
export function div(style: string, ...children: Content[]): HTMLElement {
    const element = document.createElement('div');
    element.style.cssText = style;
    element.append(...children);
    return element;
}

/** A label, which is cut short if need be, and values to the right of it. */
export function row(label: string, values: Content[], style = ''): HTMLElement {
    const clipped = div('flex:1;overflow:hidden;text-overflow:ellipsis', label);
    return div(`display:flex;gap:.6em;padding:0 .3em;${style}`, clipped, ...values);
}

export function section(title: string, value: string, ...children: Node[]): HTMLElement {
    return div('', row(title, [value], 'font-weight:600;color:#fff'), ...children);
}

export function legend(entries: (readonly [name: string, value: string, color: string])[]): HTMLElement {
    return div('display:grid;grid-template-columns:1fr 1fr 1fr;gap:2px .6em;margin:2px 0',
        ...entries.map(([name, value, color]) => row(name, [value], `border-left:.6em solid ${color}`)));
}
