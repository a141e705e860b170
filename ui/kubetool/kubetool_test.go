package kubetool_test

import (
	"fmt"
	"strings"
	"testing"

	"pooldeck/keymap"
	"pooldeck/model"
	"pooldeck/ui/uitest"
)

func TestWithNeitherProgramTheCommandIsCopiedAsOneShellLine(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	uitest.Run(t, func(d *uitest.Dashboard) {
		d.Show(uitest.WithUsage(uitest.Fleet())).Press(keymap.KubeTool).Sees("no kubeconfig context leads to it")

		d.Cloud.Context = model.KubeContext{Name: "prod; reboot"}
		d.Press(keymap.Open, keymap.NextTab, keymap.NextTab, keymap.NextTab).Rest().Press(keymap.KubeTool)
		const want = `kubectl '--context=prod; reboot' describe node/web-b2`
		if copied := fmt.Sprint(d.Seen); !strings.Contains(copied, want) {
			d.T.Errorf("%s was not copied:\n%s", want, d.Frame())
		}
	})
}
