// Picture plays the demo in a pseudo-terminal, and saves what it draws as the README's recording, an animated SVG.
// Run it from the repository's root:
//
//	go run ./internal/tools/picture
package main

import (
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"time"
)

const columns, rows = 140, 30

// scene types some keys, waits for a text, and keeps the screen for a while.
// One that lasts no time is only on the way to the next.
type scene struct {
	types, sees string
	seconds     int
	caption     string
}

const enter, esc = "\r", "\x1b"

var scenes = []scene{
	{sees: "4/4 sources"},
	{types: "/cluster=shop-sg,prod-*,ml-us,data-us" + enter, sees: " of 50"},
	{"jjjj\tl", "Eviction", 4, "The fleet, and one pool's kubelet settings"},
	{types: esc, sees: "enter open"},
	{types: esc, sees: "staging-eu"},
	{"!", "budget ledger/postgres", 5, "!  what is wrong, why, and since when"},
	{"w", "in flight", 4, "w  every rollout, the stuck ones first"},
	{types: esc, sees: "staging-eu"},
	{types: "/prod-eu/web" + enter, sees: " 1 of 50"},
	{"D", "3 stranded", 6, "D  before anything is sent, what it would do to the pods"},
	{types: esc, sees: " 1 of 50"},
	{types: esc, sees: "staging-eu"},
	{types: "/staging-eu/web" + enter, sees: " 1 of 50"},
	{"m", "a new pool like", 2, "m  move a pool's pods to another"},
	{types: enter, sees: "to a new pool like it"},
	{enter, "should fit", 5, "One confirmation shows every step"},
	{"staging-eu/web" + enter, "create node pool running", 1, "It goes node by node"},
	{"", "to come back", 2, "It goes node by node"},
	{"", "soaking, 1:5", 2, "The canary soaks. s, twice, ends that early."},
	{"ss", "5 of 7 done", 1, "It goes node by node"},
	{"", "7 of 7 done", 4, "Only then is the old pool emptied"},
}

func main() {
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func run() error {
	folder, err := os.MkdirTemp("", "pooldeck-picture-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(folder) }()
	binary := filepath.Join(folder, "pooldeck")
	out, err := exec.Command("go", "build", "-o", binary, ".").CombinedOutput()
	if err != nil {
		return fmt.Errorf("%w: %s", err, out)
	}
	demo := exec.Command(binary, "--demo")
	demo.Env = []string{"HOME=" + folder, "TMPDIR=" + folder, "TERM=xterm-256color", "COLORTERM=truecolor"}
	term, err := start(demo)
	if err != nil {
		return err
	}
	defer term.stop()

	frames, err := play(term)
	if err != nil {
		return err
	}
	return os.WriteFile("docs/dashboard.svg", []byte(animate(frames)), 0o644)
}

func play(term *terminal) ([]frame, error) {
	// A person's pause. Without it a confirmation takes the next keys for ones that were typed ahead.
	const glance = 700 * time.Millisecond
	var frames []frame
	for _, scene := range scenes {
		err := term.press(scene.types)
		if err != nil {
			return nil, err
		}
		err = term.await(scene.sees)
		if err != nil {
			return nil, err
		}
		time.Sleep(glance)
		if scene.seconds > 0 {
			frames = append(frames, frame{term.draw(), scene.seconds, scene.caption})
		}
	}
	return frames, nil
}
