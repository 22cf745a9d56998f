import type { Asset } from 'playcanvas';

const reasons = new WeakMap<Asset, Promise<string>>();

/**
 * Why a JSON asset has failed to load; empty if that cannot be found out. The engine does not keep the reason, and a
 * preloaded asset fails before any script can listen, so the file is read again, once for all its users.
 */
export function explainJsonFailure(asset: Asset): Promise<string> {
    if (!reasons.has(asset)) reasons.set(asset, parseAgain(asset).then(() => '', ({ message }: Error) => message));
    return reasons.get(asset)!;
}

async function parseAgain(asset: Asset): Promise<void> {
    const { contents } = asset.file as { contents?: ArrayBuffer };
    const response = contents ? new Response(contents) : await fetch(asset.getFileUrl()!);
    if (!response.ok) throw new Error(`The server answered ${response.status}.`);
    JSON.parse(await response.text());
}
