package e2e_test

import (
	"os"
	"path/filepath"
	"testing"

	"pooldeck/keymap"
)

func TestOneKeyHandsTheTerminalToK9sOnTheClustersContext(t *testing.T) {
	w := newRealWorld(t)
	const script = "#!/bin/sh\necho \"k9s got $*\"; read -r _\n"
	w.must(os.WriteFile(filepath.Join(w.folder, "k9s"), []byte(script), 0o700))
	w.env = append(w.env, "PATH="+w.folder)
	term := w.terminal(200, 30, "--read-only", oldPool).sees("▸ +web").presses(keymap.KubeTool)
	term.sees("k9s got --context=test .*--command=nodes " + poolLabel + "=web --readonly").types(enter).sees("READ-ONLY")
}
