import { VertexBuffer } from 'playcanvas';

/** Bytes sent to vertex buffers during `work`, counted at the engine and not by the plugin. */
export function countUploadedBytes(work) {
    const { unlock } = VertexBuffer.prototype;
    let bytes = 0;
    VertexBuffer.prototype.unlock = function (offset, length) {
        bytes += length ?? this.numBytes - (offset ?? 0);
        unlock.call(this, offset, length);
    };
    work();
    VertexBuffer.prototype.unlock = unlock;
    return bytes;
}
