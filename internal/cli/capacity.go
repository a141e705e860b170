package cli

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"pooldeck/model/kubelet"
	"pooldeck/model/settings"
	"pooldeck/model/words"
)

func setCapacities(machine *kubelet.Machine, lists []string) error {
	const example = "write it like cpu=4,memory=8Gi"
	var given []string
	for _, list := range lists {
		items := strings.FieldsFunc(strings.TrimSpace(list), func(r rune) bool { return r == ',' || r == '\n' })
		if len(items) == 0 {
			return errors.New("it is empty; " + example)
		}
		for _, item := range items {
			name, text, found := strings.Cut(item, "=")
			name = strings.TrimSpace(name)
			text = strings.TrimSpace(text)
			if !found || strings.Contains(text, "=") {
				return fmt.Errorf("%q is not one resource and its size; %s", item, example)
			}
			if slices.Contains(given, name) {
				return fmt.Errorf("%s is given twice; keep one of them", name)
			}
			given = append(given, name)
			err := setCapacity(machine, name, text)
			if err != nil {
				return err
			}
		}
	}
	return nil
}

func setCapacity(machine *kubelet.Machine, name, text string) error {
	const mostNUMANodes, longestMask = 1024, 30
	var err error
	switch name {
	case "cpu":
		machine.CPUMillis, err = parseCapacityMillis(text)
	case "memory":
		machine.MemoryBytes, err = parseCapacityBytes(text)
	case "ephemeral-storage":
		machine.DiskBytes, err = parseCapacityBytes(text)
	case "numaNodes":
		machine.NUMANodes, err = parseCapacityCount(text, mostNUMANodes)
	case "podCIDRMaskSize":
		machine.PodCIDRMask, err = parseCapacityCount(strings.TrimPrefix(text, "/"), longestMask)
	default:
		names := []string{"cpu", "memory", "ephemeral-storage", "numaNodes", "podCIDRMaskSize"}
		return fmt.Errorf("unknown resource %q%s", name, words.Suggest(name, names, "use "+words.Either(names)))
	}
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}

func parseCapacityMillis(text string) (int64, error) {
	// The most that Linux supports.
	const mostCores = 8192
	quantity, err := settings.ParseQuantity(text)
	if err != nil {
		return 0, err
	}
	cores := quantity.AsApproximateFloat64()
	if cores < 0.1 || cores > mostCores {
		return 0, fmt.Errorf("%s is not a size that a node can have; give its cores, as in 4 or 3500m", text)
	}
	return quantity.MilliValue(), nil
}

func parseCapacityBytes(text string) (int64, error) {
	const smallestNode = 1 << 20
	quantity, err := settings.ParseQuantity(text)
	switch {
	case err != nil:
		return 0, err
	case quantity.Sign() <= 0 || quantity.AsApproximateFloat64() > math.MaxInt64/1024:
		return 0, fmt.Errorf("%s is not a size that a node can have", text)
	case quantity.Value() < smallestNode:
		return 0, fmt.Errorf("%s is %d bytes; add a unit, as in 8Gi", text, quantity.Value())
	}
	return quantity.Value(), nil
}

func parseCapacityCount(text string, most int) (int, error) {
	count, err := strconv.Atoi(text)
	if err != nil || count < 1 || count > most {
		return 0, fmt.Errorf("%q is not a whole number from 1 to %d", text, most)
	}
	return count, nil
}
