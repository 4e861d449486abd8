# How SFML calls back into Lua. docs/rules.md explains the format, and docs/callbacks.md what scripts see.

includes: [LuaCallbackCodec.hpp, LuaSF/Audio.hpp, LuaSF/AudioPolicies.hpp, LuaSF/Pointees.hpp, LuaSF/StreamSource.hpp]
plain_callbacks: true

code: |
  #include <LuaSF/CallbackAdditions.hpp>

callbacks:
  - name: interleavedFloatTransform
    alias: sf::SoundSource::EffectProcessor
    signature: void(const float*, unsigned int&, float*, unsigned int&, unsigned int)
    codec: lua_sf::callback::InterleavedFloatTransformCodec
    lua: >-
      fun(inputFrames: number[]|nil, inputFrameCount: integer, outputFrames: number[], outputFrameCount: integer,
      frameChannelCount: integer): {inputFrameCount: integer, outputFrameCount: integer, outputFrames: number[]?}
    nullable: true
    thread: nativeTryEnter
    pushes: true
    parameters:
      - {name: inputFrames, role: copiedInputBuffer, unit: sample, nullable: true}
      - {name: inputFrameCount, role: inputCapacity, unit: frame}
      - {name: outputFrames, role: zeroInitializedOutputBuffer, unit: sample, access: readWrite}
      - {name: outputFrameCount, role: outputCapacity, unit: frame}
      - {name: frameChannelCount, role: channelCount, unit: channel}
    returns:
      - {name: inputFrameCount, role: consumedInputCount, unit: frame}
      - {name: outputFrameCount, role: producedOutputCount, unit: frame}
      - {name: outputFrames, role: replacementOutputBuffer, unit: sample, nullable: true}

  - name: glyphPreProcessor
    alias: sf::Text::GlyphPreProcessor
    signature: void(const sf::Text::ShapedGlyph&, std::uint32_t&, sf::Color&, sf::Color&, float&)
    codec: lua_sf::callback::GlyphPreProcessorCodec
    lua: >-
      fun(shapedGlyph: sf.Text.ShapedGlyph, style: integer, fillColor: sf.Color, outlineColor: sf.Color,
      outlineThickness: number): {style: integer?, fillColor: sf.Color?, outlineColor: sf.Color?,
      outlineThickness: number?}|nil
    nullable: true
    parameters:
      - {name: shapedGlyph, role: value}
      - {name: style, role: value, access: readWrite}
      - {name: fillColor, role: value, access: readWrite}
      - {name: outlineColor, role: value, access: readWrite}
      - {name: outlineThickness, role: value, access: readWrite}
    returns:
      - {name: updates, role: inoutPatch, nullable: true}

  - name: sftpDownloadBuffer
    function: sf::Sftp::download
    parameter: callback
    signature: bool(const void*, std::size_t)
    codec: lua_sf::callback::SftpDownloadBufferCodec
    lua: "fun(data: string, size: integer): boolean"
    parameters:
      - {name: data, role: inputBuffer, unit: byte}
      - {name: size, role: inputCount, unit: byte}
    returns:
      - {name: keepGoing, role: continueFlag}

  - name: sftpUploadBuffer
    function: sf::Sftp::upload
    parameter: callback
    signature: bool(void*, std::size_t&)
    codec: lua_sf::callback::SftpUploadBufferCodec
    lua: "fun(capacity: integer): string|integer[]|{keepGoing: boolean?, data: string|integer[]|nil}|boolean|nil"
    parameters:
      - {name: capacity, role: outputCapacity, unit: byte}
    returns:
      - {name: result, role: bufferFillResult, unit: byte, nullable: true}

  - name: playbackDeviceNotification
    alias: sf::PlaybackDevice::NotificationCallback
    signature: void(sf::PlaybackDevice::Notification)
    codec: lua_sf::callback::NativeThreadBoundaryCodec
    lua: "fun(notification: sf.PlaybackDevice.Notification)"
    nullable: true
    thread: nativeThreadBoundary
    clear_on_quiesce: true
    parameters:
      - {name: notification, role: value}

rules:
  sf::{Drawable,Shape,InputStream,SoundStream,SoundRecorder}: {implement: true}

  # SFML reads streams inside C decoders and on the audio thread, where Lua can neither raise an error nor wait for the
  # VM. StreamSource gives SFML a stream that is safe there.
  sf::{Image,Texture,SoundBuffer}::*(stream, ...): {passes: {stream: "lua_sf::StreamSource(call, stream).stream()"}}
  sf::{Font,Music,InputSoundFile}::*(stream):
    before: const lua_sf::StreamSource source(call, stream);
    passes: {stream: source.stream()}
  sf::{Font::Font,Music::Music,InputSoundFile::InputSoundFile}(stream): {after: source.giveTo(theResult);}
  sf::{Font,Music,InputSoundFile}::openFromStream: {after: source.giveTo(1);}
  sf::{Font,Music,InputSoundFile}::openFrom{File,Memory}: {releases: copy}
  sf::InputSoundFile::close: {releases: copy}

  # Audio
  sf::SoundSource::{play,pause,stop,getStatus,setEffectProcessor}: {overridable: false}
  sf::SoundStream: {policy: lua_sf::StreamPolicy}
  sf::SoundStream::onGetData: {by_policy: "fun(): string|integer[]|nil, boolean?"}
  sf::SoundStream::onSeek: {by_policy: "fun(timeOffset: sf.Time)"}
  sf::SoundStream::onLoop: {by_policy: "fun(): integer?"}
  sf::SoundStream::initialize: {before: "lua_sf::prepareToInitialize(self, channelCount, sampleRate, channelMap);"}
  sf::SoundRecorder: {policy: lua_sf::RecorderPolicy}
  sf::SoundRecorder::onStart: {by_policy: "fun(): boolean"}
  sf::SoundRecorder::onProcessSamples: {by_policy: "fun(samples: integer[]): boolean"}
  sf::SoundRecorder::onStop: {by_policy: fun()}

  sf::SoundSource::setEffectProcessor:
    call: lua_sf::setEffect(self, std::move(effectProcessor.value.function))
  # These functions wait for an audio thread, so calling one from a callback on that thread would deadlock.
  sf::{Sound,SoundStream,SoundSource,SoundRecorder}::stop: &waitsForAudio {before: lua_sf::refuseOnAudioThread();}
  sf::SoundSource::setEffectProcessor(_): *waitsForAudio
  sf::Sound::setBuffer: *waitsForAudio
  sf::SoundBuffer::loadFrom*: *waitsForAudio
  sf::Music::{Music,openFrom*,setLoopPoints}: *waitsForAudio
  sf::SoundRecorder::{start,setDevice,setChannelCount}: *waitsForAudio
  sf::PlaybackDevice::setDevice*: *waitsForAudio

  # Network
  lua_sf::extensions::add(_, socket, readyCallback): {retains: {socket: "{socket}"}}
  # A ready callback must be able to read from its socket, so the selector's sockets are not marked busy.
  sf::SocketSelector::dispatchReadyCallbacks: {runs_callbacks: true, before: lua_glue::leaveLinksUsable();}
  sf::TcpSocket::{disconnect,setupTls*}: {waits: true}
  sf::Http::{setHost,sendRequest}: {waits: true}
  sf::Http::Http(host, ...): {waits: true}
  sf::{Ftp,Sftp}::{connect,disconnect,login,get*Directory*,*eDirectory,rename*,deleteFile,download,upload}: {waits: true}
  sf::Ftp::{keepAlive,parentDirectory,sendCommand}: {waits: true}
  sf::Sftp::{resolvePath,getAttributes}: {waits: true}
  sf::{Dns::resolve,Dns::query*,Dns::getPublicAddress,IpAddress::resolve,IpAddress::getPublicAddress}: {waits: true}
  # These classes are not thread-safe. While one call waits outside the VM, even a const call would race with it.
  sf::{Ftp,Sftp,Http}: {exclusive: true}
