//! A relay on loopback in front of a test's own server, whose connections can be made to drop or stall.

use std::io::{Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::{Arc, Mutex};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Outage {
    Drop,
    Stall,
}

#[derive(Default)]
struct Line {
    carried: u64,
    /// The outage, and the total number of bytes carried at which it starts.
    outage: Option<(u64, Outage)>,
}

pub struct Relay {
    pub url: String,
    line: Arc<Mutex<Line>>,
}

impl Relay {
    pub fn to(server_url: &str) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let relay = Self { url: format!("http://{}", listener.local_addr().unwrap()), line: Arc::default() };
        let (address, line) = (server_url.replace("http://", ""), relay.line.clone());
        std::thread::spawn(move || {
            for client in listener.incoming().flatten() {
                let Ok(server) = TcpStream::connect(&address) else { return };
                for (from, to) in [(&client, &server), (&server, &client)] {
                    let (from, to, line) = (from.try_clone().unwrap(), to.try_clone().unwrap(), line.clone());
                    std::thread::spawn(move || carry(from, to, &line));
                }
            }
        });
        relay
    }

    /// Resets the byte count and sets the next outage. Returns the number of bytes carried since the last reset.
    pub fn reset(&self, outage: Option<(u64, Outage)>) -> u64 {
        std::mem::replace(&mut *self.line.lock().unwrap(), Line { carried: 0, outage }).carried
    }
}

fn carry(mut from: TcpStream, mut to: TcpStream, line: &Mutex<Line>) {
    to.set_nodelay(true).ok();
    let mut buffer = [0; 1 << 14];
    while let Ok(count @ 1..) = from.read(&mut buffer) {
        let mut line = line.lock().unwrap();
        let outage = line.outage.filter(|(start, _)| line.carried + count as u64 > *start);
        let passed = outage.map_or(count, |(start, _)| (start - line.carried) as usize);
        line.carried += passed as u64;
        drop(line);
        if to.write_all(&buffer[..passed]).is_err() || matches!(outage, Some((_, Outage::Drop))) {
            break;
        }
    }
    to.shutdown(Shutdown::Both).ok();
}
