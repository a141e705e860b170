package ack

import (
	"crypto/hmac"
	"crypto/md5"
	"crypto/sha1"
	"encoding/base64"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"pooldeck/internal/sandbox/doc"
	"pooldeck/internal/sandbox/rest"
)

func requestID(call *rest.Call) string {
	return doc.String(strings.ToUpper(call.World.NextSeed().UUID()))
}

// GatewayError is a refusal with capitalised keys, the only kind that the older SDK can read.
func GatewayError(call *rest.Call, status int, code, message string) error {
	return &rest.Refusal{Status: status, Body: doc.Object(
		"RequestId", requestID(call), "HostId", `"cs.aliyuncs.com"`, "Code", doc.String(code), "Message", doc.String(message))}
}

// serviceError is a refusal with lower-case keys, as the service itself writes them.
func serviceError(call *rest.Call, status int, code, format string, args ...any) error {
	return &rest.Refusal{Status: status, Body: doc.Object(
		"code", doc.String(code), "message", doc.String(fmt.Sprintf(format, args...)), "requestId", requestID(call), "status", doc.Int(status))}
}

func invalid(call *rest.Call, format string, args ...any) error {
	return serviceError(call, http.StatusBadRequest, "InvalidParameter", format, args...)
}

// Serve checks the call's signature against secrets, which are by key ID, then runs the route.
func Serve(route *rest.Route, call *rest.Call, secrets map[string]string) (string, error) {
	verify := verifyROA
	if call.Path == "/" {
		verify = verifyRPC
	}
	if err := verify(call, secrets); err != nil {
		return "", err
	}
	return route.Handle(call)
}

func verifyROA(call *rest.Call, secrets map[string]string) error {
	credential, signed := strings.CutPrefix(call.Header.Get("Authorization"), "acs ")
	if !signed {
		return GatewayError(call, http.StatusBadRequest, "IncompleteSignature", "The request signature does not conform to Aliyun standards.")
	}
	var text strings.Builder
	text.WriteString(call.Method + "\n")
	for _, name := range []string{"Accept", "Content-MD5", "Content-Type", "Date"} {
		text.WriteString(call.Header.Get(name) + "\n")
	}
	for _, name := range slices.Sorted(maps.Keys(call.Header)) {
		if lower := strings.ToLower(name); strings.HasPrefix(lower, "x-acs-") {
			text.WriteString(lower + ":" + call.Header.Get(name) + "\n")
		}
	}
	text.WriteString(call.Path)
	separator := "?"
	for _, name := range slices.Sorted(maps.Keys(call.Query)) {
		value := call.Query.Get(name)
		text.WriteString(separator + name + doc.If(value != "", "="+value))
		separator = "&"
	}
	id, signature, _ := strings.Cut(credential, ":")
	if err := checkSignature(call, secrets, id, "", text.String(), signature); err != nil {
		return err
	}
	digest := md5.Sum([]byte(call.Body))
	if stated := call.Header.Get("Content-MD5"); (stated != "" || call.Body != "") && stated != base64.StdEncoding.EncodeToString(digest[:]) {
		return GatewayError(call, http.StatusBadRequest, "ContentMD5NotMatched", "The Content-MD5 header does not match the body.")
	}
	if call.Header.Get("x-acs-version") != "2015-12-15" {
		return GatewayError(call, http.StatusBadRequest, "InvalidVersion", "Specified parameter Version is not valid.")
	}
	return nil
}

// rpcParameters are those of the query and of a form body together.
func rpcParameters(call *rest.Call) url.Values {
	parameters, _ := url.ParseQuery(call.Body) // what does not parse fails the signature check
	maps.Copy(parameters, call.Query)
	return parameters
}

func verifyRPC(call *rest.Call, secrets map[string]string) error {
	parameters := rpcParameters(call)
	signature := parameters.Get("Signature")
	parameters.Del("Signature")
	text := call.Method + "&%2F&" + url.QueryEscape(strings.ReplaceAll(parameters.Encode(), "+", "%20"))
	return checkSignature(call, secrets, parameters.Get("AccessKeyId"), "&", text, signature)
}

func checkSignature(call *rest.Call, secrets map[string]string, id, keySuffix, text, signature string) error {
	secret, known := secrets[id]
	if !known {
		return GatewayError(call, http.StatusNotFound, "InvalidAccessKeyId.NotFound", "Specified access key is not found.")
	}
	mac := hmac.New(sha1.New, []byte(secret+keySuffix))
	mac.Write([]byte(text))
	if base64.StdEncoding.EncodeToString(mac.Sum(nil)) != signature {
		// Like the real gateway, this echoes the signed text, security token included.
		return GatewayError(call, http.StatusBadRequest, "SignatureDoesNotMatch",
			"Specified signature is not matched with our calculation. server string to sign is:"+text)
	}
	return nil
}
