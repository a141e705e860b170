package settings

import (
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"pooldeck/model/words"
)

// NoExecute is the taint effect that evicts running pods.
const NoExecute = "NoExecute"

var taintEffects = []string{"NoSchedule", "PreferNoSchedule", NoExecute}

// SplitTaints lists the VALUE:Effect items of one taint key.
func SplitTaints(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r == ',' })
}

// KeepsPodsOff reports whether a taint bars the pods that do not tolerate it, as all but PreferNoSchedule do.
func KeepsPodsOff(taint string) bool { return !strings.HasSuffix(taint, ":PreferNoSchedule") }

func cutTaint(taint string) (value, effect string) {
	colon := strings.LastIndexByte(taint, ':')
	return taint[:max(colon, 0)], taint[colon+1:]
}

// ParseTaintEffect returns an effect as Kubernetes spells it.
func ParseTaintEffect(text string) (string, error) {
	for _, effect := range taintEffects {
		if words.Fold(effect) == words.Fold(text) {
			return effect, nil
		}
	}
	return "", fmt.Errorf("%q is not a taint effect; use %s", text, words.Either(taintEffects))
}

func parseTaints(text string) (string, error) {
	if !strings.Contains(text, ":") {
		return "", fmt.Errorf("%q has no effect; write VALUE:Effect, such as gpu:NoSchedule or :NoSchedule", text)
	}
	var all string
	for _, item := range SplitTaints(text) {
		value, word := cutTaint(strings.TrimSpace(item))
		effect, err := ParseTaintEffect(word)
		if err != nil {
			return "", err
		}
		all = WithTaint(all, value+":"+effect)
	}
	return all, nil
}

// WithoutEffect returns one key's taints without the one that has an effect.
func WithoutEffect(taints, effect string) string {
	return strings.Join(slices.DeleteFunc(SplitTaints(taints), func(taint string) bool {
		_, its := cutTaint(taint)
		return its == effect
	}), ",")
}

// WithTaint adds a taint to those of its key, in place of one with the same effect.
func WithTaint(taints, taint string) string {
	_, effect := cutTaint(taint)
	all := append(SplitTaints(WithoutEffect(taints, effect)), taint)
	slices.Sort(all)
	return strings.Join(all, ",")
}

func (s *Setting) taintOf(item gjson.Result) string {
	effect := item.Get("effect").String()
	if i := slices.Index(s.TaintEffects, effect); i >= 0 {
		effect = taintEffects[i]
	} else if effect == "" && s.TaintEffects == nil {
		effect = taintEffects[0]
	}
	return item.Get("value").String() + ":" + effect
}

// SettingKey is the setting that an edit's key changes: taints.KEY:Effect changes taints.KEY.
func SettingKey(editKey string) string {
	if !strings.HasPrefix(editKey, KeyTaints+".") {
		return editKey
	}
	key, _, _ := strings.Cut(editKey, ":")
	return key
}
