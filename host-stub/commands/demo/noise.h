// Repeatable randomness, by position.

#ifndef HOST_COMMANDS_DEMO_NOISE_H
#define HOST_COMMANDS_DEMO_NOISE_H

// From -1 to 1, and unrelated from one position to the next.
float noise_at(int x, int y, int z);

// From -1 to 1, and changing gradually over `period` blocks. No coordinate may be negative.
float noise_smooth(int x, int y, int z, int period);

#endif
