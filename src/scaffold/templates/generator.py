"""Called as `generator SEED SIZE`, with SIZE from 1 to 100. The same arguments must give the same bytes."""

import random
import sys

seed, size = int(sys.argv[1]), int(sys.argv[2])
random.seed(seed)

# The numbers grow with SIZE, up to 10^9.
bound = int(10 ** (9 * min(size, 100) / 100))
print(random.randint(-bound, bound), random.randint(-bound, bound))
