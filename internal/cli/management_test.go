package cli_test

import (
	"strings"
	"testing"

	"github.com/tidwall/gjson"
)

// switches are enable, auto_repair, auto_upgrade, auto_vul_fix and auto_upgrade_kubelet; one that is absent is left out.
func switches(pool string) string {
	return gjson.Get(pool, "management.[enable,auto_repair,auto_upgrade,auto_vul_fix,auto_upgrade_policy.auto_upgrade_kubelet]").Raw
}

func TestAnACKCreateSaysWhatEverySwitchIs(t *testing.T) {
	const base = "settings:\n  size: 1\n  machine.type: ecs.g7.xlarge\n  network.vswitches: [vsw-1]\n"
	for _, test := range []struct{ file, edits, want string }{
		{"", "management.autoRepair=true", "[true,true,false,false,false]"},
		{"  management.autoRepair: true\n", "", "[true,true,false,false,false]"},
		{"  management.enabled: true\n", "", "[true,false,false,false,false]"},
		{"  management.autoUpgrade: true\n", "", "[true,false,true,false,true]"},
		{"  management: {enabled: false, autoRepair: true}\n", "", "[false,true,false,false,false]"},
		{"", "upgrade.maxSurge=2", "[false,false,false,false,false]"},
	} {
		t.Run(test.file+test.edits, func(t *testing.T) {
			c := newCloud(t)
			made := sibling(ackPlain, "new")
			c.run(append([]string{"create", made, "-f", writeFile(t, base+test.file), "--yes", "--wait"}, strings.Fields(test.edits)...)...).
				exits(0, ": done")
			equal(t, "sent", switches(c.onlyWrite().Body), test.want)
			equal(t, "the pool", switches(c.Raw(made)), test.want)
		})
	}
}

func TestAnACKEditSaysWhatEverySwitchIs(t *testing.T) {
	for _, test := range []struct{ management, edits, want string }{
		{`{"enable":false}`, "management.autoRepair=true", "[true,true,false,false,false]"},
		{`null`, "management.enabled=true", "[true,false,false,false,false]"},
		{`{"enable":true,"auto_repair":true}`, "upgrade.maxSurge=1", "[true,true,false,false,false]"},
		{`{"enable":true,"auto_upgrade_policy":{"auto_upgrade_kubelet":false}}`, "management.autoUpgrade=true", "[true,false,true,false,true]"},
	} {
		t.Run(test.edits, func(t *testing.T) {
			c := newCloud(t)
			c.plant(ackPlain, map[string]string{"management": test.management})
			c.set(ackPlain, test.edits).exits(0, ": done")
			equal(t, "sent", switches(c.onlyWrite().Body), test.want)
			equal(t, "the pool", switches(c.Raw(ackPlain)), test.want)
		})
	}
}
