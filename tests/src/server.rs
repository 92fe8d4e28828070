//! A small HTTP server on loopback, for faults that a real one cannot be made to show.

use crate::Workdir;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::{Arc, Mutex};

/// Serves until the test program ends.
pub struct Server {
    /// `localhost:PORT`
    pub host: String,
    heads: Arc<Mutex<Vec<String>>>,
}

/// One request, with its connection.
pub struct Exchange {
    /// The request line and the headers.
    pub head: String,
    pub body: Vec<u8>,
    pub stream: TcpStream,
}

impl Server {
    pub fn start(answer: impl Fn(&mut Exchange) -> io::Result<()> + Send + Sync + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let host = format!("localhost:{}", listener.local_addr().unwrap().port());
        let (heads, answer) = (Arc::<Mutex<Vec<String>>>::default(), Arc::new(answer));
        let server = Self { host, heads: Arc::clone(&heads) };
        std::thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let (heads, answer) = (Arc::clone(&heads), Arc::clone(&answer));
                std::thread::spawn(move || {
                    let mut exchange = Exchange::read(stream)?;
                    heads.lock().unwrap().push(exchange.head.clone());
                    answer(&mut exchange)
                });
            }
        });
        server
    }

    /// One that is to stay unasked.
    pub fn tripwire() -> Self {
        Self::start(|exchange| exchange.reply(404, "", b""))
    }

    pub fn port(&self) -> u16 {
        self.host.rsplit(':').next().unwrap().parse().unwrap()
    }

    /// `dir`, with this as the proxy for every host that is not loopback.
    pub fn as_proxy_of(&self, dir: Workdir) -> Workdir {
        let url = format!("http://{}", self.host);
        dir.env("HTTPS_PROXY", &url).env("HTTP_PROXY", &url).env("NO_PROXY", "").env("no_proxy", "")
    }

    /// The head of each request so far.
    pub fn requests(&self) -> Vec<String> {
        self.heads.lock().unwrap().clone()
    }
}

impl Exchange {
    fn read(stream: TcpStream) -> io::Result<Self> {
        let (mut reader, mut head) = (BufReader::new(stream.try_clone()?), String::new());
        while reader.read_line(&mut head)? > 2 {}
        let mut exchange = Self { head, body: Vec::new(), stream };
        let length = exchange.header("content-length").map_or(0, |length| length.parse().unwrap());
        reader.take(length).read_to_end(&mut exchange.body)?;
        Ok(exchange)
    }

    /// The path and query, or the address of a `CONNECT`.
    pub fn target(&self) -> &str {
        self.head.split(' ').nth(1).unwrap_or_default()
    }

    pub fn header(&self, name: &str) -> Option<&str> {
        let mut headers = self.head.lines().filter_map(|line| line.split_once(": "));
        headers.find(|(key, _)| key.eq_ignore_ascii_case(name)).map(|(_, value)| value)
    }

    /// Each of `headers` ends with CRLF. The body is what follows, until the connection ends.
    pub fn begin(&mut self, status: u16, headers: &str) -> io::Result<()> {
        self.stream.write_all(format!("HTTP/1.1 {status} Test\r\nconnection: close\r\n{headers}\r\n").as_bytes())
    }

    pub fn reply(&mut self, status: u16, headers: &str, body: &[u8]) -> io::Result<()> {
        self.begin(status, &format!("content-length: {}\r\n{headers}", body.len()))?;
        self.stream.write_all(body)
    }

    /// Sends nothing more until the client gives up.
    pub fn stall(&mut self) -> io::Result<()> {
        io::copy(&mut self.stream, &mut io::sink()).map(drop)
    }

    /// Lets the server at this port of loopback answer.
    pub fn relay(&mut self, port: u16) -> io::Result<()> {
        let mut upstream = TcpStream::connect(("127.0.0.1", port))?;
        upstream.write_all(format!("{}\r\nconnection: close\r\n\r\n", self.head.trim_end()).as_bytes())?;
        upstream.write_all(&self.body)?;
        io::copy(&mut upstream, &mut self.stream).map(drop)
    }

    /// Answers a `CONNECT` by joining the client to this port of loopback, whatever it asked for.
    pub fn tunnel(&mut self, port: u16) -> io::Result<()> {
        let mut upstream = TcpStream::connect(("127.0.0.1", port))?;
        self.stream.write_all(b"HTTP/1.1 200 OK\r\n\r\n")?;
        let (mut from, mut to) = (self.stream.try_clone()?, upstream.try_clone()?);
        std::thread::spawn(move || io::copy(&mut from, &mut to).and_then(|_| to.shutdown(Shutdown::Write)));
        io::copy(&mut upstream, &mut self.stream)?;
        self.stream.shutdown(Shutdown::Both)
    }

    /// Makes the request one for another path.
    pub fn retarget(&mut self, target: &str) {
        self.head = self.head.replacen(self.target(), target, 1);
    }
}
