package kubelet_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	. "pooldeck/model/kubelet"
	"pooldeck/model/kubelet/kubelettest"
)

// refusedAllTheSame are settings that some of the binaries let past validation.
var refusedAllTheSame = []string{
	// Later releases reject these, or this one does at a later step.
	"imageMinimumGCAge: -1s", "containerLogMaxFiles: 1",
	// Fatal in a drop-in file, where a relative path is not resolved.
	"podLogsDir: var/log/pods",
	// A wrong type is refused even where the kubelet is too old to know the field.
	"topologyManagerPolicyOptions: {max-allowable-numa-nodes: 16}",
}

func TestVerdictsOfRealKubelets(t *testing.T) {
	text, err := os.ReadFile("testdata/validation.txt")
	if err != nil {
		t.Fatal(err)
	}
	var versions []string
	for line := range strings.Lines(string(text)) {
		verdicts, body, _ := strings.Cut(strings.TrimSpace(line), " ")
		switch verdicts {
		case "#":
			continue
		case "versions":
			versions = strings.Fields(body)
			continue
		}
		all, err := ParseAll([]byte("---\n" + body))
		if err != nil {
			t.Fatalf("%s: %v", body, err)
		}
		stricter := slices.Contains(refusedAllTheSame, body[1:len(body)-1])
		for i, version := range versions {
			findings := all[0].Check(Node{Version: version})
			refused, exits := Verdict(findings) == "refused", verdicts[i] == 'R'
			if refused != exits && (exits || !stricter) {
				t.Errorf("%s on %s: the kubelet exits: %t, but got %v", body, version, exits, findings)
			}
		}
	}
	if len(versions) == 0 {
		t.Error("no versions are listed")
	}
}

// No binary of these releases was at hand, so their rules rest on upstream's source.
func TestValidationAfterTheReferenceRelease(t *testing.T) {
	const sysctls = "featureGates.DefaultPodSysctls=true defaultPodSysctls."
	kubelettest.RunRules(t, Upstream, kubelettest.Seen, []kubelettest.Case{
		{"1.35", "imagePullCredentialsVerificationPolicy=AlwaysVerify", ""},
		{"1.35", "enableSystemLogQuery=true", "refused:gate-required"},
		{"1.36", "enableSystemLogQuery=true", ""},
		{"1.35", "memoryReservationPolicy=TieredReservation", "risky:field-version"},
		{"1.36", "memoryReservationPolicy=TieredReservation", "refused:gate-required"},
		{"1.37", "memoryReservationPolicy=TieredReservation", ""},
		{"1.37", "memoryReservationPolicy=Tiered", "refused:invalid-value"},
		{"1.37", "defaultPodSysctls.net.core.somaxconn=1024", "refused:gate-required"},
		{"1.37", sysctls + "net.core.somaxconn=1024", ""},
		{"1.37", sysctls + "vm.swappiness=1", "refused:unsafe-sysctl"},
		{"1.37", sysctls + "net.*=1", "refused:unsafe-sysctl"},
		{"1.37", sysctls + "net.core.somaxconn=1 defaultPodSysctls.net/core/somaxconn=2", "refused:unsafe-sysctl"},
	})
}

func TestChoicesThatFailAfterValidation(t *testing.T) {
	kubelettest.RunRules(t, Upstream, kubelettest.Seen, []kubelettest.Case{
		{"1.34", "authorization.mode=RBAC", "refused:invalid-value"},
		{"1.34", "authorization.mode=Webhook configMapAndSecretChangeDetectionStrategy=Cache", ""},
		{"1.34", "configMapAndSecretChangeDetectionStrategy=watch", "refused:invalid-value"},
	})
}
