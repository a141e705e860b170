package e2e_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/tidwall/gjson"

	"pooldeck/internal/sandbox"
	"pooldeck/keymap"
	"pooldeck/model/rawjson"
)

func TestCreatingFromAFileCarriesUnlistedSettingsAndNamesSecrets(t *testing.T) {
	w := newWorld(t, sandbox.Options{}, "")
	w.Mutate("prod-eu/gpu", func(raw string) string { return rawjson.Put(raw, "networkConfig.podRange", `"spare-pods"`) })
	printed, err := w.command("get", "prod-eu/gpu", "-o", "yaml").Output()
	w.must(err)
	file := filepath.Join(w.folder, "pool.yaml")
	w.must(os.WriteFile(file, printed, 0o600))

	term := w.dashboard("prod-eu/web").presses(keymap.Palette).types("create" + enter + file + enter).sees("Name of the new pool")
	term.types("gpu-2").presses(keymap.Review).applies("prod-eu/gpu-2", "Careful", "startup-script").sees("gpu-2: done")
	if got := gjson.Get(w.Raw("prod-eu/gpu-2"), "networkConfig.podRange").Str; got != "spare-pods" {
		t.Errorf("the pod range is %q", got)
	}
}
