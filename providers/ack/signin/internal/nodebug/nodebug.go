// Package nodebug switches off the tracing in Alibaba's libraries, which prints
// tokens to standard output when DEBUG lists "credential" or "sdk".
//
// They read DEBUG while they initialise, so this package has to come first. Go
// initialises packages in the order of their paths once their imports are ready,
// and the libraries wait for net/http and its vendor/ packages. This one must
// therefore import nothing heavier than it does.
package nodebug

import (
	"os"
	"slices"
	"strings"
)

func init() {
	topics := strings.Split(os.Getenv("DEBUG"), ",")
	if slices.ContainsFunc(topics, leaks) {
		// Setenv fails only for an invalid name or a NUL, and neither can occur.
		_ = os.Setenv("DEBUG", strings.Join(slices.DeleteFunc(topics, leaks), ","))
	}
}

func leaks(topic string) bool { return topic == "credential" || topic == "sdk" }
