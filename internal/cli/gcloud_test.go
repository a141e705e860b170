package cli_test

import (
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"pooldeck/model/settings"
)

// gcloud runs a shell command in which gcloud is the real one, confined to the sandbox by the script
// that POOLDECK_TEST_GCLOUD names.
func (c *cloud) gcloud(command string) string {
	c.t.Helper()
	shell := exec.CommandContext(c.t.Context(), "/bin/sh", "-c", `gcloud() { "$POOLDECK_TEST_GCLOUD" "$@"; }; `+command)
	shell.Env = slices.Concat(outerEnvironment, c.Env(), []string{"HOME=" + c.folder})
	var complaints strings.Builder
	shell.Stderr = &complaints
	out, err := shell.Output()
	if err != nil {
		c.t.Fatalf("%s: %v\n%s", command, err, complaints.String())
	}
	c.unjudged = true
	return string(out)
}

func needGcloud(t *testing.T) {
	if os.Getenv("POOLDECK_TEST_GCLOUD") == "" {
		t.Skip("the real gcloud is missing: set POOLDECK_TEST_GCLOUD to a script that runs it against a loopback endpoint")
	}
}

func TestGcloudListsAndResizesWhatPooldeckSees(t *testing.T) {
	needGcloud(t)
	c := newCloud(t)
	for _, test := range []struct{ pool, list, resize, size string }{
		{gkeWeb, "node-pools list --cluster prod-eu --location europe-west4", "clusters resize prod-eu --node-pool web --num-nodes 4 --location europe-west4", "12"},
		{awsFixed, "aws node-pools list --cluster aws-west --location us-west1", "aws node-pools update fixed --cluster aws-west --location us-west1 --min-nodes 7 --max-nodes 7", "7"},
		{vmwareLine, "vmware node-pools list --cluster plant-02 --location us-east1", "vmware node-pools update line --cluster plant-02 --location us-east1 --replicas 5", "5"},
	} {
		saved := writeFile(t, c.gcloud("gcloud container "+test.list+" --format=json"))
		equal(t, "gcloud's list, opened with --from", c.ids("--from", saved), c.ids(sibling(test.pool, "")))
		c.gcloud("gcloud container " + test.resize)
		equal(t, test.pool, c.settings(test.pool)["size"], test.size)
	}
	equal(t, "gcloud's clusters", c.ids("--from", writeFile(t, c.gcloud("gcloud container clusters list --format=json"))), c.ids("provider=gke"))
}

func TestCopiedGcloudCommandsDoWhatOurRequestsDo(t *testing.T) {
	needGcloud(t)
	offered := 0
	for _, test := range exactEdits {
		if strings.HasPrefix(test.pool, "ack/") {
			continue
		}
		t.Run(test.pool[:strings.Index(test.pool, "/")]+" "+test.edits, func(t *testing.T) {
			ours := newCloud(t)
			plan := ours.set(test.pool, test.edits+" --show-requests").exits(0).out
			want := ours.settings(test.pool)
			command := copiedCommand(plan)
			if command == "" {
				t.Skip("the plan has no gcloud command to compare, as gcloud has no flags for this edit")
			}
			offered++
			theirs := newCloud(t)
			theirs.gcloud(command)
			equal(t, "the pool after gcloud", theirs.settings(test.pool), want)
		})
	}
	t.Logf("%d edits had a gcloud command", offered)
}

func TestCopiedGcloudCommandsMakeTheSameGKEEdits(t *testing.T) {
	needGcloud(t)
	for _, test := range gkeEdits {
		t.Run(test.name(), func(t *testing.T) {
			if test.edits == "machine.imageStreaming=true" {
				t.Skip("gcloud first asks the Service Usage API, which the sandbox does not serve")
			}
			ours := test.cloud(t)
			plan := ours.set(test.pool, test.edits+" --show-requests").exits(0).out
			want := ours.meaning(test.pool)
			command := copiedCommand(plan)
			if command == "" {
				t.Skip("the plan has no gcloud command to compare, as gcloud has no flags for this edit")
			}
			theirs := test.cloud(t)
			theirs.gcloud(command)
			got := theirs.meaning(test.pool)
			for key, text := range got {
				if gkeSchema.Same(key, settings.Is(text), settings.Is(want[key])) {
					got[key] = want[key] // gcloud sorts zones, and the members of objects
				}
			}
			equal(t, "the pool after gcloud", got, want)
		})
	}
}

// copiedCommand is the first gcloud command that a plan shows, or "".
func copiedCommand(plan string) string {
	for line := range strings.SplitSeq(plan, "\n") {
		if command, isCommand := strings.CutPrefix(line, "$ "); isCommand && strings.Contains(command, "gcloud container") {
			return command
		}
	}
	return ""
}
