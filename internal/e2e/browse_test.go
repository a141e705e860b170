package e2e_test

import (
	"os"
	"os/exec"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"pooldeck/internal/sandbox"
)

const ctrlR = "\x12"

func TestTheCursorMarksAndADialogFollowThePool(t *testing.T) {
	w := newWorld(t, sandbox.Options{}, "")
	term := w.terminal(80, 24, "cluster=prod-eu", "--sort", "nodes").sees("4/4 sources", `▸ +gpu`).types("j ").sees(`▸◆ web`).types("s9").sees("Scale")
	w.Resize("prod-eu/gpu", 30)
	term.types(esc + ctrlR).loses("Scale").sees(`(?s)▸◆ web.*gpu +prod-eu +gke +● RUNNING +30`).types("s3" + enter).sees(`\[ Cancel \]`)
	w.Resize("prod-eu/gpu", 3)
	w.Vanish("prod-eu/default-pool")
	term.applies("", "prod-eu/web").sees("prod-eu/web: done")
	if writes := w.Writes(); len(writes) != 1 || !strings.HasSuffix(writes[0].Pool, "/web") {
		t.Errorf("sent %+v", writes)
	}
}

func TestTabsSearchAndResize(t *testing.T) {
	w := newWorld(t, sandbox.Options{}, "")
	term := w.dashboard("prod-hz/batch").types(enter+"l").sees(`memory.available +300Mi\*`, `memory +1Gi +1Gi`)
	term.types("l").sees(`team +data`, `dedicated +batch:NoSchedule`).types("l").sees("12 nodes", "● Ready")
	term.types("y/user_data"+enter).sees("user_data: <redacted>", "2 matching lines")
	term.resize(200, 50).sees(`POOL .*│`, "user_data: <redacted>").types(esc).loses("matching").types(esc).sees("space mark")
	term.types("/数据"+enter).sees(`▸ +数 ?据 ?处 ?理 +prod-hz`).resize(30, 8).sees(`RUNNING +4`).resize(1, 1).resize(80, 24).sees("50 pools")
	term.types(esc).loses(" of 50").types("!").sees("problems only", "promo", "edge").loses("default-pool")
	term.types("/state=EROR").sees("did you mean ERROR").types("\x7f\x7f" + tab + enter).sees(" 2 of 50")
	if _, stream := term.text(); strings.Contains(stream, sandbox.UserData()) || strings.Contains(stream, sandbox.Secret) {
		t.Error("a secret reached the screen")
	}
}

func TestAFailingSourceIsShownAndHeals(t *testing.T) {
	w := newWorld(t, sandbox.Options{}, "")
	term := w.dashboard("")
	w.Inject(sandbox.Fault{Kind: sandbox.ExpiredToken, Provider: "ack"})
	term.types(ctrlR).sees("3/4 sources", "ack/default: 16 pools stale", "expired", "RUNNING stale", "50 pools")
	term.types("a").sees(`16 stale pools not\s+audited`).types("i").sees("▸ ack/default +✖ cannot be read", "identity")
	w.Heal()
	term.types("r").sees("4/4 sources", "ack/default +● ok")
}

func TestAuditFixCompareViewsAndColumns(t *testing.T) {
	w := newWorld(t, sandbox.Options{}, "views: {limits: {query: kubelet.cpuCFSQuota=false, columns: [name, kubelet.cpuCFSQuota]}}")
	term := w.dashboard("").types(":limits"+enter).sees(" 2 of 50", "hive +false").types("*=").sees("Compare", `machine.type +ecs.g6.2xlarge +n2-standard-16`)
	term.types("q").loses("Compare").types(esc).loses("marked").types("+allocatable.memory" + enter).sees(`~\d+`).types("o").sees(`1 pool, 15 nodes, 240 CPU`)
	term.types("/analytics-bj/flink"+enter+"a").sees("unit-slip", "fix: ").types("f").sees(`kubeReserved.memory +500Mi +was 500m`).types(enter)
	term.applies("", "500m → 500Mi").sees("0 findings")
}

func TestKeysCanBeReboundAndHelpFollows(t *testing.T) {
	w := newWorld(t, sandbox.Options{}, "keys: {scale: [z, ctrl-w], delete: []}\ntheme: ascii")
	term := w.dashboard("prod-eu/web").sees("z scale", `\* RUNNING`).types("sD?").sees(`z ctrl\+w +Resize`, ":delete").types("qz").sees("Scale ")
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
	w.terminal(80, 24).sees("pooldeck", "Reading the fleet", "/ filter").types("q").exits(0)
}

func TestTheDemoAndFilesNeedNothing(t *testing.T) {
	w := newWorld(t, sandbox.Options{}, "")
	w.env = []string{"HOME=" + w.folder, "TERM=xterm-256color"}
	w.terminal(80, 24).sees("No credentials were found", "--demo").types("q").exits(0)
	w.terminal(80, 24, "--demo").sees("DEMO", "50 pools", "RECONCILING").types("q").exits(0)
	piped := exec.Command("/bin/sh", "-c", `printf %s "$1" | "$0" --from -`, binary, w.Raw("prod-eu/web"))
	piped.Env = w.env
	inTerminal(t, piped, 80, 24).sees("FILE", "1 pools", "web +prod-eu").types("e").sees("read-only").types("q").exits(0)
}

func TestEveryExitRestoresTheTerminal(t *testing.T) {
	for name, end := range map[string]func(*terminal){
		"q": func(term *terminal) { term.types("q") }, "ctrl-c": func(term *terminal) { term.types("e\x03") },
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
	term.types("/kubelet.cpu").sees("tab kubelet.cpu", "prod-hz").types("\x15cluster=pro"+tab+tab).sees("/ cluster=prod-hz", "数据处理").types(enter)
	term.types("+allocatable.cpu" + enter + "+kubelet.kubeReserved.memory" + enter + "+kubelet.systemReserved.memory" + enter).sees("no room for")
	term.types("e" + ctrlF + "labels" + enter + "owner" + enter).sees("KEY=VALUE, or clear it").types("=gold" + enter).sees(`labels.owner +gold`)
	term.types(esc).sees("again").types(esc).loses("Edit ack")
	term.types(":create"+enter+"missing.yaml"+enter).sees(": missing.yaml", "no such file").types(esc).loses("New pool")
	term.types(":undo" + enter).sees("History")
}
