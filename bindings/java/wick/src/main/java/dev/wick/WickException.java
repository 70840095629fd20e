package dev.wick;

/// A call has failed. The message is the module's. If a callback threw, that is the cause.
public final class WickException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final int status;

    public WickException(int status, String message) {
        this(status, message, null);
    }

    public WickException(int status, String message, Throwable cause) {
        super(message, cause);
        this.status = status;
    }

    /// The reason, such as [dev.wick.raw.Abi#WICK_ABSENT].
    public int status() {
        return status;
    }
}
