package dev.wick;

/// How an edit's latest run stands.
///
/// @param run a `WICK_RUN_*`
/// @param phase a `WICK_PHASE_*`
/// @param chunksWaiting those that the host must load
/// @param skippedCells those that undo or redo left alone, as they had changed since
public record EditInfo(
        int run, int phase, boolean lit, int chunks, int chunksDone, int chunksWaiting, long skippedCells) {}
