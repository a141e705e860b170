package main

func Example_printShares() {
	k9s := figures{3000, 4, 1000, 15, 200}
	ours := []figures{{300, 1, 450, 0.6, 100}, {600, 1, 450, 0.75, 100}, {420, 1, 450, 0.9, 80}}
	printShares("10,000", ours, []figures{k9s, k9s, k9s})
	// Output:
	// | At 10,000 rows | pooldeck | k9s | Share | In the three runs | Target |
	// |---|---|---|---|---|---|
	// | Start until all rows are there | 420 ms | 3000 ms | 0.140 | 0.100-0.200 | 0.15 |
	// | Key to finished frame, median | 1.0 ms | 4.0 ms | 0.250 | 0.250-0.250 | 0.4 |
	// | Bytes sent for a cursor move, median | 450 | 1000 | 0.450 | 0.450-0.450 | 0.7 |
	// | CPU while untouched, polling included | 0.75% | 15.00% | 0.050 | 0.040-0.060 | 0.06 |
	// | Peak memory | 100 MB | 200 MB | 0.500 | 0.400-0.500 | 0.45, missed |
}
