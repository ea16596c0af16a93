# Mancini et al. (2022), Table 17.
kernel: [rbf, linear]
gamma: [0.01, 0.05, 0.1, 0.5, 1]
c: [0.01, 0.1, 1, 10, 100]
