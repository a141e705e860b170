// Pooldeck is a terminal dashboard for managed Kubernetes node pools.
package main

import (
	"os"

	"pooldeck/internal/cli"
)

func main() { os.Exit(cli.Main()) }
