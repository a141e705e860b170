package e2e_test

import (
	"os"
	"os/exec"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"pooldeck/internal/sandbox"
	"pooldeck/keymap"
)

func TestTheCursorMarksAndADialogFollowThePool(t *testing.T) {
	w := newWorld(t, sandbox.Options{}, "")
	term := w.terminal(80, 24, "cluster=prod-eu", "--sort", "nodes").sees("4/4 sources", `▸ +gpu`).presses(keymap.Down, keymap.Mark).sees(`▸◆ web`).presses(keymap.Scale).types("9").sees("Scale")
	w.Resize("prod-eu/gpu", 30)
	term.presses(keymap.CloseForm, keymap.Refresh).loses("Scale").sees(`(?s)▸◆ web.*gpu +prod-eu +gke +● RUNNING +30`).presses(keymap.Scale).types("3").presses(keymap.Review).sees(`\[ Cancel \]`)
	w.Resize("prod-eu/gpu", 3)
	w.Vanish("prod-eu/default-pool")
	term.applies("", "prod-eu/web").sees("prod-eu/web: done")
	if writes := w.Writes(); len(writes) != 1 || !strings.HasSuffix(writes[0].Pool, "/web") {
		t.Errorf("sent %+v", writes)
	}
}

func TestTabsSearchAndResize(t *testing.T) {
	w := newWorld(t, sandbox.Options{}, "")
	term := w.dashboard("prod-hz/batch").presses(keymap.Open, keymap.NextTab).sees(`memory.available +300Mi\*`, `memory +1Gi +1Gi`)
	term.presses(keymap.NextTab).sees(`team +data`, `dedicated +batch:NoSchedule`).presses(keymap.NextTab).sees("12 nodes", "● Ready")
	term.presses(keymap.YAML, keymap.Filter).types("user_data"+enter).sees("user_data: <redacted>", "2 matching lines")
	term.resize(200, 50).sees(`POOL .*│`, "user_data: <redacted>").presses(keymap.Back).loses("matching").presses(keymap.Back).sees("space mark")
	term.presses(keymap.Filter).types("数据"+enter).sees(`▸ +数 ?据 ?处 ?理 +prod-hz`).resize(30, 8).sees(`RUNNING +4`).resize(1, 1).resize(80, 24).sees("50 pools")
	term.presses(keymap.Back).loses(" of 50").presses(keymap.Problems, keymap.Pane).sees("problems only", "promo", "edge").loses("default-pool")
	term.presses(keymap.Filter).types("state=EROR").sees("did you mean ERROR").types(backspace + backspace + tab + enter).sees(" 2 of 50")
	if _, stream := term.text(); strings.Contains(stream, sandbox.UserData()) || strings.Contains(stream, sandbox.Secret) {
		t.Error("a secret reached the screen")
	}
}

func TestAFailingSourceIsShownAndHeals(t *testing.T) {
	w := newWorld(t, sandbox.Options{}, "")
	term := w.dashboard("")
	w.Inject(sandbox.Fault{Kind: sandbox.ExpiredToken, Provider: "ack"})
	term.presses(keymap.Refresh).sees("3/4 sources", "ack/default: 16 pools stale", "expired", "RUNNING stale", "50 pools")
	term.presses(keymap.ShowAudit).sees(`16 stale pools not\s+audited`).presses(keymap.ShowSources).sees("▸ ack/default +✖ cannot be read", "identity")
	w.Heal()
	term.presses(keymap.Retry).sees("4/4 sources", "ack/default +● ok")
}

func TestAuditFixCompareViewsAndColumns(t *testing.T) {
	w := newWorld(t, sandbox.Options{}, "views: {limits: {query: kubelet.cpuCFSQuota=false, columns: [name, kubelet.cpuCFSQuota]}}")
	term := w.dashboard("").presses(keymap.Palette).types("limits"+enter).sees(" 2 of 50", "hive +false").presses(keymap.MarkAll, keymap.ComparePool).sees("Compare", `machine.type +ecs.g6.2xlarge +n2-standard-16`)
	term.presses(keymap.Quit).loses("Compare").presses(keymap.Back).loses("marked").presses(keymap.Columns).types("allocatable.memory" + enter).sees(`~\d+`).presses(keymap.Group).sees(`1 pool, 15 nodes, 240 CPU`)
	term.presses(keymap.Filter).types("analytics-bj/flink"+enter).presses(keymap.ShowAudit).sees("unit-slip", "fix: ").presses(keymap.Fix).sees(`kubeReserved.memory +500Mi +was 500m`).presses(keymap.Review)
	term.applies("", "500m → 500Mi").sees("0 findings")
}

func TestKeysCanBeReboundAndHelpFollows(t *testing.T) {
	w := newWorld(t, sandbox.Options{}, "keys: {scale: [z, ctrl-w], delete: []}\ntheme: ascii")
	term := w.dashboard("prod-eu/web").sees("z scale", `\* RUNNING`)
	// The keys that these two have by default must open nothing.
	term.presses(keymap.Scale, keymap.Delete, keymap.Help).sees(`z ctrl\+w +Resize`, ":delete")
	w.must(term.keys.Rebind(keymap.Scale, []string{"z"}))
	term.presses(keymap.Quit, keymap.Scale).sees("Scale ")
	if _, stream := term.text(); strings.ContainsFunc(strings.ReplaceAll(stream, "数据处理", ""), func(r rune) bool { return r > 127 }) {
		t.Error("the ASCII theme drew something else")
	}
}

func TestNoColorMeansNone(t *testing.T) {
	w := newWorld(t, sandbox.Options{}, "")
	w.env = append(w.env, "NO_COLOR=1")
	term := w.dashboard("").sees("▸", "✖ ERROR", "● RUNNING")
	if _, stream := term.text(); regexp.MustCompile(`\x1b\[(\d+;)*(3[0-8]|4[0-8]|9[0-7])[;m]`).MatchString(stream) {
		t.Errorf("colours were sent: %q", stream)
	}
}

func TestTheFirstFrameComesBeforeAnyRequest(t *testing.T) {
	w := newWorld(t, sandbox.Options{}, "")
	w.Inject(sandbox.Fault{Kind: sandbox.Hang})
	w.terminal(80, 24).sees("pooldeck", "Reading the fleet", "/ filter").presses(keymap.Quit).exits(0)
}

func TestTheDemoAndFilesNeedNothing(t *testing.T) {
	w := newWorld(t, sandbox.Options{}, "")
	w.env = []string{"HOME=" + w.folder, "TERM=xterm-256color"}
	w.terminal(80, 24).sees("No credentials were found", "--demo").presses(keymap.Quit).exits(0)
	w.terminal(80, 24, "--demo").sees("DEMO", "50 pools", "RECONCILING").presses(keymap.Quit).exits(0)
	piped := exec.Command("/bin/sh", "-c", `printf %s "$1" | "$0" --from -`, binary, w.Raw("prod-eu/web"))
	piped.Env = w.env
	inTerminal(t, piped, 80, 24).sees("FILE", "1 pools", "web +prod-eu").presses(keymap.Edit).sees("read-only").presses(keymap.Quit).exits(0)
}

func TestEveryExitRestoresTheTerminal(t *testing.T) {
	for name, end := range map[string]func(*terminal){
		"q": func(term *terminal) { term.presses(keymap.Quit) }, "ctrl-c": func(term *terminal) { term.presses(keymap.Edit, keymap.ForceQuit) },
		"SIGTERM": func(term *terminal) { _ = term.command.Process.Signal(syscall.SIGTERM) },
		"SIGHUP":  func(term *terminal) { _ = term.command.Process.Signal(syscall.SIGHUP) },
	} {
		t.Run(name, func(t *testing.T) {
			term := newWorld(t, sandbox.Options{}, "").dashboard("")
			end(term)
			term.exits(0)
			term.receives("\x1b[?1049l").receives("\x1b[?2004l").receives("\x1b[?25h")
		})
	}
}

func TestAPanicInAPollRestoresTheTerminal(t *testing.T) {
	w := newWorld(t, sandbox.Options{}, "")
	self, err := os.Executable()
	w.must(err)
	command := exec.Command(self)
	command.Env = append(w.env, crashing)
	term := inTerminal(t, command, 80, 24).sees("4/4 sources")
	w.must(command.Process.Signal(syscall.SIGUSR1))
	term.exits(2)
	// A line feed gains its carriage return only once the terminal has left raw mode.
	term.receives("\x1b[?1049l").receives("\x1b[?25h").receives("panic: a fault in a poll")
	if _, stream := term.text(); !regexp.MustCompile(`(?s)\x1b\[\?1049l.*panic: a fault in a poll[^\n]*\r\n`).MatchString(stream) {
		t.Errorf("the panic was printed before the terminal was restored: %q", stream)
	}
}

func TestNothingTypedIsLostAndNothingHidesWithoutAWord(t *testing.T) {
	term := newWorld(t, sandbox.Options{}, "").dashboard("")
	term.presses(keymap.Filter).types("kubelet.cpu").sees("tab kubelet.cpu", "prod-hz").types(ctrlU+"cluster=pro"+tab+tab).sees("/ cluster=prod-hz", "数据处理").types(enter)
	for _, column := range []string{"allocatable.cpu", "kubelet.kubeReserved.memory", "kubelet.systemReserved.memory"} {
		term.presses(keymap.Columns).types(column + enter)
	}
	term.sees("no room for")
	term.presses(keymap.Edit, keymap.FindField).types("labels" + enter + "owner").presses(keymap.Review).sees("KEY=VALUE, or clear it").types("=gold").presses(keymap.Review).sees(`labels.owner +gold`)
	term.presses(keymap.CloseForm).sees("again").presses(keymap.CloseForm).loses("Edit ack")
	term.presses(keymap.Palette).types("create"+enter+"missing.yaml"+enter).sees(": missing.yaml", "no such file").types(esc).loses("New pool")
	term.presses(keymap.Palette).types("undo" + enter).sees("History")
}
