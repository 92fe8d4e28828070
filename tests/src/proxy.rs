//! Stands between kubehale and a real API server, to count requests and to show the faults that the
//! server cannot be made to show.

use crate::{Namespace, Running};
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

/// Gives a whole HTTP response in the server's place, or lets the request through.
type Interceptor = Box<dyn FnMut(&str) -> Option<String> + Send>;

#[derive(Default)]
struct Shared {
    requests: Mutex<Vec<String>>,
    interceptor: Mutex<Option<Interceptor>>,
    freezes: AtomicU32,
    frozen_part: Mutex<String>,
}

/// Writes `proxy.kubeconfig` in the namespace's directory. Requests go on as the administrator's.
pub struct Proxy {
    pub url: String,
    /// The address of `kubectl proxy`, which takes writes too.
    pub upstream: String,
    shared: Arc<Shared>,
    _kubectl: Running,
}

impl Proxy {
    pub fn start(namespace: &Namespace) -> Self {
        let mut kubectl = Running::start(namespace.command("kubectl").args(["proxy", "--port=0"]), b"");
        let banner = kubectl.until("Starting to serve on 127.0.0.1:").until("\n").output();
        let upstream = banner.split_whitespace().find(|word| word.starts_with("127.0.0.1:")).unwrap().to_owned();
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let config = serde_json::json!({
            "current-context": "proxy",
            "clusters": [{"name": "proxy", "cluster": {"server": url}}],
            "contexts": [{"name": "proxy", "context": {"cluster": "proxy", "namespace": namespace.name}}],
        });
        namespace.write("proxy.kubeconfig", config.to_string());

        let shared = Arc::<Shared>::default();
        let (serving, server) = (Arc::clone(&shared), upstream.clone());
        std::thread::spawn(move || {
            for client in listener.incoming().flatten() {
                let (shared, upstream) = (Arc::clone(&serving), server.clone());
                std::thread::spawn(move || shared.serve(client, &upstream));
            }
        });
        Self { url, upstream, shared, _kubectl: kubectl }
    }

    /// The method and path of each request so far that holds `part`.
    pub fn requests(&self, part: &str) -> Vec<String> {
        self.shared.requests.lock().unwrap().iter().filter(|request| request.contains(part)).cloned().collect()
    }

    #[track_caller]
    pub fn until_requests(&self, part: &str, count: usize) {
        let has_come = || {
            std::thread::sleep(Duration::from_millis(10));
            self.requests(part).len() >= count
        };
        assert!((0..9000).any(|_| has_come()), "no {part} in {:#?}", self.requests(""));
    }

    pub fn intercept(&self, interceptor: impl FnMut(&str) -> Option<String> + Send + 'static) {
        *self.shared.interceptor.lock().unwrap() = Some(Box::new(interceptor));
    }

    /// The connections that are open stay so, and carry nothing more. New ones work.
    pub fn freeze(&self) {
        self.freeze_only("");
    }

    /// Like [`freeze`](Self::freeze), for the requests that hold `part`.
    pub fn freeze_only(&self, part: &str) {
        *self.shared.frozen_part.lock().unwrap() = part.into();
        self.shared.freezes.fetch_add(1, Ordering::SeqCst);
    }

    /// `head` is the status, and any headers on further lines.
    pub fn response(head: &str, body: &str) -> Option<String> {
        Some(format!("HTTP/1.1 {head}\r\nConnection: close\r\nContent-Length: {}\r\n\r\n{body}", body.len()))
    }
}

impl Shared {
    fn serve(&self, mut client: TcpStream, upstream: &str) -> std::io::Result<()> {
        let freezes = self.freezes.load(Ordering::SeqCst);
        let mut reader = BufReader::new(client.try_clone()?);
        let head: Vec<String> = reader.by_ref().lines().map_while(Result::ok).take_while(|it| !it.is_empty()).collect();
        let Some(request) = head.first().map(|line| line.trim_end_matches(" HTTP/1.1")) else { return Ok(()) };
        self.requests.lock().unwrap().push(request.into());
        if let Some(response) = self.interceptor.lock().unwrap().as_mut().and_then(|intercept| intercept(request)) {
            return client.write_all(response.as_bytes());
        }
        let mut server = TcpStream::connect(upstream)?;
        write!(server, "{}\r\nConnection: close\r\n\r\n", head.join("\r\n"))?;
        let length =
            head.iter().find_map(|line| line.to_lowercase().strip_prefix("content-length: ")?.parse::<u64>().ok());
        std::io::copy(&mut reader.take(length.unwrap_or(0)), &mut server)?;
        let mut buffer = [0; 1 << 16];
        loop {
            let length = server.read(&mut buffer)?;
            if self.freezes.load(Ordering::SeqCst) != freezes
                && request.contains(self.frozen_part.lock().unwrap().as_str())
            {
                return client.read(&mut buffer).map(drop);
            } else if length == 0 {
                return Ok(());
            }
            client.write_all(&buffer[..length])?;
        }
    }
}
