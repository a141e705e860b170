package app

import (
	"cmp"
	"fmt"
	"log/slog"
	"os"
	"os/user"
	"path/filepath"
	"strings"

	"pooldeck/internal/config"
	"pooldeck/internal/store"
)

// openJournal gives the demo a journal that is thrown away.
func (a *App) openJournal() (*store.Journal, error) {
	if !a.options.Demo {
		return store.At(config.StateFolder()), nil
	}
	folder, err := os.MkdirTemp("", "pooldeck-")
	if err != nil {
		return nil, err
	}
	a.cleanups = append(a.cleanups, func() { _ = os.RemoveAll(folder) })
	return store.At(folder), nil
}

func (a *App) openLog() (*slog.Logger, error) {
	const startAgainAt = 16 << 20
	if !a.options.Debug {
		return slog.New(slog.DiscardHandler), nil
	}
	path := filepath.Join(config.StateFolder(), "pooldeck.log")
	mode := os.O_WRONLY | os.O_CREATE | os.O_APPEND
	info, err := os.Stat(path)
	if err == nil && info.Size() > startAgainAt {
		mode |= os.O_TRUNC
	}
	_ = os.MkdirAll(filepath.Dir(path), 0o700) // opening the file reports the failure
	file, err := os.OpenFile(path, mode, 0o600)
	if err != nil {
		return nil, fmt.Errorf("cannot open the log: %w; set XDG_STATE_HOME to a folder that you can write to", err)
	}
	a.cleanups = append(a.cleanups, func() { _ = file.Close() })
	return slog.New(slog.NewTextHandler(file, &slog.HandlerOptions{Level: slog.LevelDebug})), nil
}

// operator says who is writing. People share bastion accounts, so it adds what else is known.
func (a *App) operator() string {
	if a.options.Demo {
		return "you" // the demo is shown to others
	}
	name := cmp.Or(os.Getenv("USER"), "unknown")
	account, err := user.Current()
	if err == nil {
		name = account.Username
	}
	host, _ := os.Hostname()
	name += "@" + host
	if via := os.Getenv("SUDO_USER"); via != "" {
		name += " (sudo by " + via + ")"
	}
	if client, _, _ := strings.Cut(os.Getenv("SSH_CONNECTION"), " "); client != "" {
		name += " from " + client
	}
	return name
}
