//! A canvas, as a wgpu surface that shows the picture of flak's own tools.

use flak::defs::Viewpoint;
use flak::{Lens, Studio, scene::Stage};
use wasm_bindgen::JsError;
use web_sys::HtmlCanvasElement;
use wgpu::{Backends, CurrentSurfaceTexture, util::TextureBlitter};

pub struct Screen {
    surface: wgpu::Surface<'static>,
    config: wgpu::SurfaceConfiguration,
    backend: wgpu::Backend,
    device: wgpu::Device,
    queue: wgpu::Queue,
    studio: Studio,
    blitter: TextureBlitter,
}

impl Screen {
    pub async fn new(canvas: HtmlCanvasElement, allow_webgpu: bool) -> Result<Self, JsError> {
        let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle();
        descriptor
            .backends
            .set(Backends::BROWSER_WEBGPU, allow_webgpu);
        let instance = wgpu::util::new_instance_with_webgpu_detection(descriptor).await;
        let surface = instance.create_surface(wgpu::SurfaceTarget::Canvas(canvas))?;
        let options = wgpu::RequestAdapterOptions {
            compatible_surface: Some(&surface),
            ..Default::default()
        };
        let adapter = instance.request_adapter(&options).await?;
        // The least that any browser gives, apart from the size of the picture.
        let limits = wgpu::Limits::downlevel_webgl2_defaults().using_resolution(adapter.limits());
        let descriptor = wgpu::DeviceDescriptor {
            required_limits: limits,
            ..Default::default()
        };
        let (device, queue) = adapter.request_device(&descriptor).await?;

        let mut config = surface
            .get_default_config(&adapter, 1, 1)
            .ok_or_else(|| JsError::new("the GPU cannot draw to this canvas"))?;
        // The studio's picture already holds sRGB values.
        config.format = config.format.remove_srgb_suffix();
        surface.configure(&device, &config);
        Ok(Self {
            backend: adapter.get_info().backend,
            studio: Studio::new(&adapter, &device, &queue, true),
            blitter: TextureBlitter::new(&device, config.format),
            surface,
            config,
            device,
            queue,
        })
    }

    pub fn backend(&self) -> &'static str {
        match self.backend {
            wgpu::Backend::BrowserWebGpu => "WebGPU",
            _ => "WebGL2",
        }
    }

    pub fn draw(
        &mut self,
        stage: &mut Stage,
        viewpoint: Viewpoint,
        size: [u32; 2],
    ) -> Result<(), JsError> {
        let widest = self.device.limits().max_texture_dimension_2d;
        let size = size.map(|side| side.clamp(1, widest));
        if size != [self.config.width, self.config.height] {
            [self.config.width, self.config.height] = size;
            self.surface.configure(&self.device, &self.config);
        }
        let (CurrentSurfaceTexture::Success(frame) | CurrentSurfaceTexture::Suboptimal(frame)) =
            self.surface.get_current_texture()
        else {
            return Err(JsError::new("the browser has taken the canvas away"));
        };
        let picture = self.studio.shoot(stage, &Lens { viewpoint, size });
        let target = frame.texture.create_view(&Default::default());
        let mut encoder = self.device.create_command_encoder(&Default::default());
        self.blitter
            .copy(&self.device, &mut encoder, &picture, &target);
        self.queue.submit([encoder.finish()]);
        self.queue.present(frame);
        Ok(())
    }
}
