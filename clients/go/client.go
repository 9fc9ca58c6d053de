// Package tickwise runs Go functions on an event loop with Node's scheduling, and searches the
// orders in which they can run. docs/go.md is its manual.
package tickwise

//go:generate buf generate ../../proto

import (
	"context"
	"crypto/rand"
	"crypto/tls"
	"encoding/hex"
	"errors"
	"math"
	"strings"
	"time"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials"
	"google.golang.org/grpc/keepalive"
	"google.golang.org/grpc/metadata"

	pb "tickwise/v1"
)

// Options say how to reach a server. What they leave out comes from TICKWISE_SERVER, TICKWISE_TOKEN
// and the variables for TLS (docs/server.md).
type Options struct {
	// Address is "host:port" or "unix:PATH". Without one, Connect starts a private
	// `tickwise serve` from PATH.
	Address string
	// TLS is nil for a plain connection.
	TLS *tls.Config
	// Token is sent as "authorization: Bearer TOKEN".
	Token string
	// DialOptions follow the library's own.
	DialOptions []grpc.DialOption
}

// A Client is a connection to one server. Many goroutines may use it at once.
type Client struct {
	connection *grpc.ClientConn
	loops      pb.LoopServiceClient
	token      string
	server     *privateServer
}

// Connect makes a client. It does not contact a server at an address: the first call does.
func Connect(ctx context.Context, options Options) (*Client, error) {
	options, err := withEnvironment(options)
	if err != nil {
		return nil, err
	}
	if strings.IndexFunc(options.Token, func(c rune) bool { return c <= ' ' || c > '~' }) >= 0 {
		return nil, errors.New("a token must be printable ASCII without spaces; " +
			"give it without the name that it has in a server's token file")
	}
	client := &Client{token: options.Token}
	address := options.Address
	if address == "" {
		server, err := startPrivateServer(ctx)
		if err != nil {
			return nil, err
		}
		client.server, address = server, server.address
	}
	connection, err := grpc.DialContext(ctx, address, dialOptions(address, options)...)
	if err != nil {
		client.server.stop()
		return nil, err
	}
	client.connection, client.loops = connection, pb.NewLoopServiceClient(connection)
	return client, nil
}

func dialOptions(address string, options Options) []grpc.DialOption {
	all := plainText()
	if options.TLS != nil {
		all = []grpc.DialOption{grpc.WithTransportCredentials(credentials.NewTLS(options.TLS))}
	}
	all = append(all,
		grpc.WithDefaultCallOptions(grpc.MaxCallRecvMsgSize(math.MaxInt32)),
		grpc.WithKeepaliveParams(keepalive.ClientParameters{Time: 30 * time.Second, Timeout: 20 * time.Second}),
	)
	// Older versions of gRPC send a socket's path as the host, to a proxy too, and the server refuses it.
	if strings.HasPrefix(address, "unix:") {
		all = append(all, grpc.WithAuthority("localhost"), grpc.WithNoProxy())
	}
	return append(all, options.DialOptions...)
}

// Close ends the connection, and stops a private server.
func (c *Client) Close() error {
	defer c.server.stop()
	return c.connection.Close()
}

// outgoing adds the token, and the key by which a load balancer finds a loop's server.
func (c *Client) outgoing(ctx context.Context, loopID string) context.Context {
	key, _, _ := strings.Cut(loopID, ".")
	ctx = metadata.AppendToOutgoingContext(ctx, "tickwise-routing-key", key)
	if c.token == "" {
		return ctx
	}
	return metadata.AppendToOutgoingContext(ctx, "authorization", "Bearer "+c.token)
}

func randomID() string {
	var bytes [16]byte
	if _, err := rand.Read(bytes[:]); err != nil {
		panic(err)
	}
	return hex.EncodeToString(bytes[:])
}
